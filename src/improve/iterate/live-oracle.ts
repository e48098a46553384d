import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { plural } from '../../base/text';
import type { z } from '../../base/zod';
import { withConsentFor } from '../../compare/commands';
import { isSkillFailure } from '../../compare/result-store';
import { type ProjectRunner, ResultBuyer } from '../../compare/run/buyer';
import { Notebook } from '../../memory/notebook';
import { OF_THE_PROMPT } from '../../runner/retry';
import type { Prompt } from '../../runner/task';
import type { SearchCandidate } from '../../workspace/projects/iteration-log';
import { unsealedTrials } from '../drafts/sealed';
import { type IterationContext, variantFor } from './context';
import { gradedIn, searchCases } from './graded';
import { breachesSchema, breachIn, rulesPrompt } from './rules-check';
import { proposalFor } from './search/edits';
import { type Graded, type Oracle, Unscorable } from './search/oracle';
import { contentOf } from './subject';

/** A search goes on without a few answers that could not be scored, but not without more than this share. */
const MOST_UNSCORED = 0.25;

/** The oracle that buys from a model, and keeps all that it buys in the project. */
export function liveOracle(
  iteration: IterationContext,
  open: ProjectRunner,
  onStep: (message: string) => void,
  answersLeft: () => number,
): Oracle {
  const { store, folder, log } = iteration;
  const { runner } = open;
  const notebook = new Notebook(folder.memoryDir, 'What the iterations have tried');
  const written = new Set<string>();

  /** Null when the model could not do it. An outage is thrown. */
  const ask = <T>(
    { id, round, label }: SearchCandidate,
    what: string,
    prompt: Prompt,
    schema: z.ZodType<T>,
  ): Promise<T | null> =>
    folder.once(round, `${id}.${what}`, schema.nullable(), async () => {
      const purpose = { scenario: 'iterate', target: `${what} ${label}`, subject: id } as const;
      const outcome = await runner.structured({ ...prompt, ...purpose }, schema);
      if (outcome.ok) return outcome.value;
      const { code } = outcome.error;
      if (OF_THE_PROMPT.has(code) || code === 'OUTPUT_PARSE_FAILED') return null;
      throw runner.stopReason ?? outcome.error;
    });

  return {
    cases: searchCases(store),
    async propose(candidate, prompt, text) {
      onStep(t`proposing an edit by ${term(candidate.strategy ?? '')}`);
      return (await ask(candidate, 'proposal', prompt, proposalFor(text))) ?? undefined;
    },
    async breach(candidate, parent) {
      const { rules } = log.params;
      if (!rules) return undefined;
      const prompt = rulesPrompt(rules, parent.text, candidate.text);
      const reply = await ask(candidate, 'check', prompt, breachesSchema);
      return reply ? breachIn(rules, reply) : 'It could not be checked against the rules.';
    },
    test: testerFor(iteration, open, onStep),
    answersLeft,
    notes: () => notebook.read(),
    remember: (note) => notebook.write({ ...note, name: `iteration_${log.number}_${note.name}` }),
    async save() {
      for (const { id, round, text } of log.candidates.filter(
        (one) => one.round > 0 && !written.has(one.id),
      )) {
        await folder.writeCandidate(round, id, contentOf(log, text));
        written.add(id);
      }
      await folder.write(log);
    },
  };
}

/** Runs candidates on unsealed cases, exactly as a comparison would. Their results go into their rounds' folders. */
function testerFor(
  { context, store: project, folder, log, allowed }: IterationContext,
  open: ProjectRunner,
  onStep: (message: string) => void,
): Oracle['test'] {
  const trials = unsealedTrials(project.design);
  const buyers = new Map<string, Promise<ResultBuyer>>();

  const buyerFor = async (candidate: SearchCandidate): Promise<ResultBuyer> => {
    const variant = await variantFor(project, log, candidate);
    const design = { ...project.design, variants: [variant], trials, repeats: 1 };
    const store = await project.beside(folder.roundDir(candidate.round), design);
    const onSaved = (): void =>
      onStep(t`testing ${candidate.label}, ${plural(store.progress.done, 'case')} scored`);
    // The guards have seen to it that a candidate runs nothing that its sources do not.
    return new ResultBuyer(withConsentFor(context, allowed, design), open, store, onSaved);
  };

  return async (candidate, caseIds) => {
    const ready = buyers.get(candidate.id) ?? buyerFor(candidate);
    buyers.set(candidate.id, ready);
    const buyer = await ready;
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
    if (lacking > 0 && open.runner.stopReason) throw open.runner.stopReason;
    if (lacking <= Math.max(1, MOST_UNSCORED * slots.length)) return answers;
    const [why = ''] = slots.flatMap((slot) => {
      const standing = store.standing(slot);
      return 'why' in standing && !('score' in standing) ? standing.why : [];
    });
    const message = `${plural(lacking, 'answer')} could not be scored. ${why}`;
    const isOwn = isSkillFailure(why) || why.startsWith('OUTPUT_PARSE_FAILED');
    throw isOwn ? new Unscorable(message) : new AssayError('RESULTS_UNSCORED', message);
  };
}
