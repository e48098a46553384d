import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { plainCheck, type TestSetting, withCopyAt } from './replay';
import { endOf, type RunTests } from './verify';

/** With no pass yet, the command itself is tried after this many commits, or this long. */
const [MOST_FAILURES, PATIENCE_MS] = [5, 60_000];
const SHOWN_CHARACTERS = 600;

/** Tells a command that cannot pass anywhere from commits whose tests fail. */
export class CommandWatch {
  private failures = 0;
  private readonly began = Date.now();

  /** `hasPassed` is true when an earlier run saw the command pass. */
  constructor(
    private readonly setting: TestSetting,
    private readonly head: string,
    private readonly run: RunTests,
    private hasPassed: boolean,
  ) {}

  /** Is told whether a commit's tests ever passed. Throws TEST_COMMAND_FAILED. */
  async note(hasPassed: boolean): Promise<void> {
    this.hasPassed ||= hasPassed;
    if (!hasPassed) this.failures++;
    if (this.failures >= MOST_FAILURES || Date.now() - this.began > PATIENCE_MS)
      await this.settle();
  }

  /** If all that was tried has failed, throws TEST_COMMAND_FAILED unless the newest commit passes. */
  async settle(): Promise<void> {
    if (this.hasPassed || this.failures === 0) return;
    const { setting } = this;
    const { outcome, output } = await withCopyAt(setting, this.head, ({ files, workOf }) =>
      this.run(plainCheck(setting), workOf(files)),
    );
    this.hasPassed = outcome === 'passed';
    if (this.hasPassed) return;
    throw new AssayError(
      'TEST_COMMAND_FAILED',
      t`"${oneLine(setting.command, 100)}" fails on the newest commit, and on each that was tried. Its output: "${endOf(output, SHOWN_CHARACTERS)}".`,
      outcome === 'time_limit'
        ? t`Give a command that runs fewer tests, or a longer time limit.`
        : t`It runs in a copy with no network, which has your node_modules or .venv and nothing else that git ignores. Install what it needs, or give another command.`,
      { cause: output },
    );
  }
}
