import { AssayError } from '../../base/errors';
import { plural } from '../../base/text';
import { type ProjectRunner, ResultBuyer } from '../../compare/buyer';
import { withConsentFor } from '../../compare/commands';
import type { Design, Trial, Variant } from '../../compare/design';
import { isSkillFailure, type Ledger } from '../../compare/ledger';
import type { Lab } from '../../runner/lab';
import type { IterationFolder } from '../../workspace/iteration';
import type { Contender, IterationLog } from '../../workspace/iteration-log';
import { filesFor } from '../drafts/files';
import { variantOf } from '../drafts/variant';
import { gradedIn, searchCases } from './graded';
import { Unscorable, type Graded } from './search/oracle';
import { contentOf } from './subject';

/** A search goes on without a few answers that could not be scored, but not without more than this share. */
const MOST_UNSCORED = 0.25;

export interface Rig extends ProjectRunner {
  lab: Lab;
  /** The project's own results, and the iteration's. */
  ledger: Ledger;
  folder: IterationFolder;
  log: IterationLog;
  /** What the user's consent to run commands was given for. */
  allowed: Design;
  onStep: (message: string) => void;
}

/** A text as it is run: a source as its project froze it, or else in the place of the base. */
export async function variantFor(
  { project, design }: Ledger,
  log: IterationLog,
  { id, label, text }: Contender,
): Promise<Variant> {
  const source = design.variants.find(({ key }) => key === id);
  if (source) return source;
  const content = contentOf(log, text);
  const files = await filesFor(
    { project, record: { base: log.base, kept: log.params.kept } },
    content,
  );
  return variantOf({ content, files }, { key: id, skillId: id, label }, design, log.base);
}

/** Runs candidates on unsealed cases, exactly as a comparison would. Their results go into their rounds' folders. */
export class Tester {
  private readonly buyers = new Map<string, Promise<ResultBuyer>>();
  private readonly trials: Trial[];

  constructor(private readonly rig: Rig) {
    this.trials = searchCases(rig.ledger).map(({ trial }) => trial);
  }

  async test(candidate: Contender, caseIds: readonly string[]): Promise<Graded[]> {
    const { runner, ledger: project } = this.rig;
    const buyer = await this.buyerFor(candidate);
    const { ledger } = buyer;
    const slots = ledger.slots.filter(({ caseId }) => caseIds.includes(caseId));
    const graded = (): Graded[] =>
      slots.flatMap(
        ({ of, trial }) => gradedIn(project, of, trial) ?? gradedIn(ledger, of, trial) ?? [],
      );
    const known = graded().map(({ caseId }) => caseId);
    const due = buyer.due.filter((slot) => slots.includes(slot) && !known.includes(slot.caseId));
    await buyer.buy(due, project);

    const answers = graded();
    const lacking = slots.length - answers.length;
    if (lacking > 0 && runner.stopReason) throw runner.stopReason;
    if (lacking <= Math.max(1, MOST_UNSCORED * slots.length)) return answers;
    const [why = ''] = slots.flatMap((slot) => {
      const standing = ledger.standing(slot);
      return 'why' in standing && !('score' in standing) ? standing.why : [];
    });
    const message = `${plural(lacking, 'answer')} could not be scored. ${why}`;
    const isOwn = isSkillFailure(why) || why.startsWith('OUTPUT_PARSE_FAILED');
    throw isOwn ? new Unscorable(message) : new AssayError('RESULTS_UNSCORED', message);
  }

  private buyerFor(candidate: Contender): Promise<ResultBuyer> {
    const buyer = this.buyers.get(candidate.id) ?? this.setUp(candidate);
    this.buyers.set(candidate.id, buyer);
    return buyer;
  }

  private async setUp(candidate: Contender): Promise<ResultBuyer> {
    const { lab, ledger: whole, folder, log, allowed, onStep } = this.rig;
    const variant = await variantFor(whole, log, candidate);
    const design = { ...whole.design, variants: [variant], trials: this.trials, repeats: 1 };
    const ledger = await whole.beside(folder.roundDir(candidate.round), design);
    const onSaved = (): void =>
      onStep(`testing ${candidate.label}, ${plural(ledger.progress.done, 'case')} scored`);
    // The guards have seen to it that a candidate runs nothing that its sources do not.
    return new ResultBuyer(withConsentFor(lab, allowed, design), this.rig, ledger, onSaved);
  }
}
