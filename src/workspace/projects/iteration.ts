import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { tryJson } from '../../base/values';
import { z } from '../../base/zod';
import { testCase, type TestCase } from '../../formats/case';
import { ifPresent, namesIn } from '../../system/files';
import { isLocked } from '../lock';
import {
  appendLine,
  makeFolder,
  move,
  readJsonIfPresent,
  writeJson,
  writeText,
  writing,
} from '../storage';
import { type IterationLog, iterationLog } from './iteration-log';
import { isReadOnly, lockNameOf, type Project } from './project';
import { usage } from './results';

const LOG = 'exploration_log.json';
const REPORT = 'iteration_report.json';
const SPENDING = 'spending.jsonl';
const MORE_CASES = 'more_cases.json';

const payment = z.object({ round: z.int(), ...usage.omit({ calls: true }).shape });
export type Payment = z.infer<typeof payment>;

/** `iterations/`: a project's latest iteration, with the earlier ones put away inside it. */
export class IterationFolder {
  readonly dir: string;
  /** The lessons outlive an iteration. */
  readonly memoryDir: string;
  readonly moreCasesFile: string;

  constructor(private readonly project: Project) {
    this.dir = join(project.dir, 'iterations');
    this.memoryDir = join(this.dir, 'memory');
    this.moreCasesFile = join(this.dir, MORE_CASES);
  }

  roundDir(round: number): string {
    return join(this.dir, `round_${round}`);
  }

  /** One whose runner died reads as `interrupted`. SkillManager's files of the same names are not ours to read. */
  async read(): Promise<IterationLog | undefined> {
    const { project } = this;
    if (isReadOnly(project.config)) return undefined;
    const log = await readJsonIfPresent(join(this.dir, LOG), iterationLog);
    if (log?.status === 'running' && !(await isLocked(project.workspace, lockNameOf(project))))
      log.status = 'interrupted';
    return log;
  }

  write(log: IterationLog): Promise<void> {
    return writeJson(join(this.dir, LOG), log);
  }

  writeReport(report: object): Promise<void> {
    return writeJson(join(this.dir, REPORT), report);
  }

  /** Puts the last iteration away. Its log goes last, so that a crash leaves the job to be done again. */
  async begin(log: IterationLog, isPersonal: boolean): Promise<void> {
    const names = await namesIn(this.dir);
    const archive = join(this.dir, 'earlier', String(log.number - 1));
    const rounds = names.filter((name) => /^round_\d+$/.test(name));
    const records = [REPORT, SPENDING, MORE_CASES, LOG].filter((name) => names.includes(name));
    await writing(archive, async () => {
      for (const name of [...rounds, ...records]) {
        await makeFolder(archive);
        await move(join(this.dir, name), join(archive, name));
      }
    });
    if (isPersonal) await writeText(join(this.dir, '.gitignore'), '*\n');
    await this.write(log);
  }

  pay(line: Payment): Promise<void> {
    return appendLine(join(this.dir, SPENDING), payment.parse(line));
  }

  /** A line for each call of the search. One that a crash cut short is skipped. */
  async payments(): Promise<Payment[]> {
    const text = (await ifPresent(readFile(join(this.dir, SPENDING), 'utf8'))) ?? '';
    return text.split('\n').flatMap((line) => payment.safeParse(tryJson(line)).data ?? []);
  }

  async moreCases(): Promise<TestCase[]> {
    const schema = z.object({ cases: z.array(testCase) });
    return (await readJsonIfPresent(this.moreCasesFile, schema))?.cases ?? [];
  }

  writeMoreCases(cases: readonly TestCase[]): Promise<void> {
    return writeJson(this.moreCasesFile, { cases });
  }

  /** A model's reply that is bought once, and then read from the round's folder. */
  async once<T>(
    round: number,
    name: string,
    schema: z.ZodType<T>,
    buy: () => Promise<T>,
  ): Promise<T> {
    const path = join(this.roundDir(round), `${name}.json`);
    const found = await readJsonIfPresent(path, z.object({ reply: schema }));
    if (found) return found.reply;
    const reply = await buy();
    await writeJson(path, { reply });
    return reply;
  }

  writeCandidate(round: number, id: string, content: string): Promise<void> {
    return writeText(join(this.roundDir(round), `${id}.md`), content);
  }
}
