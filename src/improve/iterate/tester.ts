import { AssayError } from '../../base/errors';
import { plural } from '../../base/text';
import { withConsentFor } from '../../compare/commands';
import type { Design, Trial, Variant } from '../../compare/design';
import { isSkillFailure, type ResultStore } from '../../compare/result-store';
import { type ProjectRunner, ResultBuyer } from '../../compare/run/buyer';
import type { RunContext } from '../../runner/context';
import type { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog, SearchCandidate } from '../../workspace/projects/iteration-log';
import { filesFor } from '../drafts/files';
import { variantOf } from '../drafts/variant';
import { gradedIn, searchCases } from './graded';
import { type Graded, Unscorable } from './search/oracle';
import { contentOf } from './subject';

/** A search goes on without a few answers that could not be scored, but not without more than this share. */
const MOST_UNSCORED = 0.25;

export interface SearchContext extends ProjectRunner {
  context: RunContext;
  /** The project's own results, and the iteration's. */
  store: ResultStore;
  folder: IterationFolder;
  log: IterationLog;
  /** What the user's consent to run commands was given for. */
  allowed: Design;
  onStep: (message: string) => void;
}

/** A text as it is run: a source as its project froze it, or else in the place of the base. */
export async function variantFor(
  { project, design }: ResultStore,
  log: IterationLog,
  { id, label, text }: SearchCandidate,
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

  constructor(private readonly searchContext: SearchContext) {
    this.trials = searchCases(searchContext.store).map(({ trial }) => trial);
  }

  async test(candidate: SearchCandidate, caseIds: readonly string[]): Promise<Graded[]> {
    const { runner, store: project } = this.searchContext;
    const buyer = await this.buyerFor(candidate);
    const { store } = buyer;
    const slots = store.slots.filter(({ caseId }) => caseIds.includes(caseId));
    const graded = (): Graded[] =>
      slots.flatMap(
        ({ of, trial }) => gradedIn(project, of, trial) ?? gradedIn(store, of, trial) ?? [],
      );
    const known = graded().map(({ caseId }) => caseId);
    const due = buyer.due.filter((slot) => slots.includes(slot) && !known.includes(slot.caseId));
    await buyer.buy(due, project);

    const answers = graded();
    const lacking = slots.length - answers.length;
    if (lacking > 0 && runner.stopReason) throw runner.stopReason;
    if (lacking <= Math.max(1, MOST_UNSCORED * slots.length)) return answers;
    const [why = ''] = slots.flatMap((slot) => {
      const standing = store.standing(slot);
      return 'why' in standing && !('score' in standing) ? standing.why : [];
    });
    const message = `${plural(lacking, 'answer')} could not be scored. ${why}`;
    const isOwn = isSkillFailure(why) || why.startsWith('OUTPUT_PARSE_FAILED');
    throw isOwn ? new Unscorable(message) : new AssayError('RESULTS_UNSCORED', message);
  }

  private buyerFor(candidate: SearchCandidate): Promise<ResultBuyer> {
    const buyer = this.buyers.get(candidate.id) ?? this.setUp(candidate);
    this.buyers.set(candidate.id, buyer);
    return buyer;
  }

  private async setUp(candidate: SearchCandidate): Promise<ResultBuyer> {
    const { context, store: whole, folder, log, allowed, onStep } = this.searchContext;
    const variant = await variantFor(whole, log, candidate);
    const design = { ...whole.design, variants: [variant], trials: this.trials, repeats: 1 };
    const store = await whole.beside(folder.roundDir(candidate.round), design);
    const onSaved = (): void =>
      onStep(`testing ${candidate.label}, ${plural(store.progress.done, 'case')} scored`);
    // The guards have seen to it that a candidate runs nothing that its sources do not.
    return new ResultBuyer(
      withConsentFor(context, allowed, design),
      this.searchContext,
      store,
      onSaved,
    );
  }
}
