import { t } from '../../base/l10n';
import { estimateTokens, plural } from '../../base/text';
import { readDesign } from '../../compare/design';
import { kindOf } from '../../compare/kinds';
import { isExtendable } from '../../compare/plan/extend';
import { isTooEasy } from '../../compare/report/next-step';
import { ScoreTable } from '../../compare/report/score-table';
import { ResultStore } from '../../compare/result-store';
import { parseSkill } from '../../formats/skill';
import type { Project } from '../../workspace/projects/project';
import { draftText, type SkillDraft } from '../../workspace/projects/skill-drafts';
import { hasEnded } from '../drafts/proof';
import { ENOUGH_SEALED, unseenTrials } from '../drafts/sealed';
import { holdersOf } from '../drafts/standing';
import type { FollowUp, Proof } from '../report';
import { sourceIn, sourcesOf } from '../sources';
import { priceOf, stepOn } from './step';

/** Past this, more answers to the same few cases buy little. */
const MOST_REPEATS = 4;
/** One case in so many is sealed. */
const SEALED_ONE_IN = 3;

/** What to do with a tested draft. It asks for at most twice the sealed cases or repeats, and only up to a limit. */
export async function afterTest(
  store: ResultStore,
  proof: Proof,
  draft: SkillDraft,
): Promise<FollowUp | null> {
  const { project: home, number } = draft;
  const { outcome, outdated } = proof;
  if (outcome === 'incomplete' || !hasEnded(store)) return null;
  const step = (kind: FollowUp['kind'], sentence: string, more?: Partial<FollowUp>): FollowUp =>
    stepOn(home, kind, sentence, { draft: number, ...more });
  if (outdated) return step('test', t`Test draft ${number} again, as it is now.`);

  const base = sourceIn(await sourcesOf(home), draft.record.base);
  const isApplied = (await holdersOf(draft)).length > 0;
  if (outcome === 'worse')
    return isApplied
      ? step('undo', t`Take draft ${number} back out of your skill.`)
      : step(
          'review',
          t`Do not apply draft ${number} as it is. Review it, and reject the changes that did harm.`,
        );

  if (outcome === 'not_shown') {
    const further = await furtherTest(store, proof, home);
    if (further) return { ...further, draft: number };
    return step(
      'review',
      t`It would cost too much to tell the draft from ${base.label} on these cases. Read its changes, and keep only those that you want anyway.`,
    );
  }

  if (isApplied) return step('keep', t`Keep your skill as it is: draft ${number} is applied.`);
  if (home.config.simulated)
    return step('review', t`Review draft ${number}. It is simulated, so it cannot be applied.`);
  if (outcome === 'better')
    return step(
      'apply',
      t`Apply draft ${number}. That changes the skill's file, and can be undone.`,
    );
  if (proof.against.every(({ gain }) => gain.mean > store.project.config.margin))
    return step(
      'apply',
      t`Apply draft ${number}: it is no worse, and may be better, though that is not proven.`,
    );
  const tokensIn = (content: string): number => estimateTokens(parseSkill(content).value.body);
  const saved = tokensIn(base.content) - tokensIn(await draftText(draft));
  return saved > 0
    ? step(
        'apply',
        t`Either will do. Apply draft ${number}, since it is ${plural(saved, 'token')} shorter.`,
      )
    : step(
        'review',
        t`Either will do, and draft ${number} is no shorter. Keep ${base.label}, unless you prefer the draft's wording.`,
      );
}

/** Harder cases, or twice the evidence where that could decide it. */
async function furtherTest(
  store: ResultStore,
  { against }: Proof,
  home: Project,
): Promise<FollowUp | undefined> {
  const { design, project } = store;
  const table = new ScoreTable(store);
  const isEasy = isTooEasy(
    design.variants.map((variant) => table.scores(variant)),
    design.trials,
  );
  if (isEasy && kindOf(home.config).name !== 'triggers')
    return stepOn(
      home,
      'harder',
      t`These cases are too easy to show a gain, since the skill already scores high on them. Write harder cases before you improve it further.`,
    );

  const cases = design.trials.length;
  const sealed = unseenTrials(home, await readDesign(home)).length;
  // A new test has only the project's own sealed cases, and not those that were written for an iteration's proof.
  if (sealed < cases) return undefined;
  const results = (each: number): number => each * (1 + home.config.skills.length);
  if (sealed > cases) {
    const { cost_usd, price } = priceOf(store, results(sealed * home.config.repeats));
    return stepOn(
      home,
      'test',
      t`Test it again on the ${plural(sealed, 'held-back case')} that the comparison has now, for ${price}.`,
      { cost_usd },
    );
  }
  if (cases < ENOUGH_SEALED && isExtendable(home.config)) {
    const more = SEALED_ONE_IN * Math.min(cases, ENOUGH_SEALED - cases);
    const retest = results((cases + more / SEALED_ONE_IN) * home.config.repeats);
    const extension =
      more * home.config.repeats * (home.config.skills.length + Number(home.config.control));
    const { cost_usd, price } = priceOf(store, extension + retest);
    const sentence = t`There are too few held-back cases to tell. Add ${plural(more, 'case')} to the comparison, of which a third will be held back, and test the draft again, for ${price} in all.`;
    return stepOn(home, 'cases', sentence, { cases: more, cost_usd });
  }

  // At best, twice the answers narrow an interval by the root of two.
  const couldDecide = against.every(
    ({ gain: { mean: gain, interval } }) =>
      gain - (gain - interval[0]) / Math.SQRT2 > -project.config.margin,
  );
  const repeats = 2 * design.repeats;
  if (!couldDecide || repeats > MOST_REPEATS) return undefined;
  const { cost_usd, price } = priceOf(store, results(cases * repeats));
  const sentence = t`Test it again with ${plural(repeats, 'answer')} to each case, for ${price}. That may be enough to show that it is no worse.`;
  return stepOn(home, 'test', sentence, { repeats, cost_usd });
}
