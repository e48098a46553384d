import { t } from '../../base/l10n';
import { listOf, plural, signed } from '../../base/text';
import { mean, round } from '../../base/values';
import { casesToSettle, decide, type Decision, type Duel } from '../../stats/decision';
import { estimateGap } from '../../stats/interval';
import { isSaturated } from '../../stats/next-step';
import { decideField } from '../../stats/race';
import { isReadOnly } from '../../workspace/projects/project';
import { casesBy, looksOf } from '../course';
import { CONTROL } from '../design';
import { firstUntestable } from '../fairness/untestable';
import { largestDifferences, muchWorseCases } from './differences';
import { nextStepOf } from './next-step';
import { withoutWinner } from './no-winner';
import { fieldOf, type RaceEntrant } from './race-field';
import { gapInWords, shown } from './ranking';
import type { Verdict, VerdictKind } from './report';
import type { ScoreTable } from './score-table';

export const DEFAULT_MARGIN = 2;
const COMPLETE_SHARE = 0.9;

function verdict(kind: VerdictKind, sentence: string, more: Partial<Verdict> = {}): Verdict {
  const blank = { winner_skill_id: null, winner_variant: null, gap: null, identical: false };
  return {
    kind,
    sentence,
    ...blank,
    leader: null,
    cases_needed: null,
    differences: [],
    edge: null,
    choice: null,
    much_worse: [],
    saturated: false,
    next_step: null,
    untestable: null,
    look: 1,
    confidence: null,
    ...more,
  };
}

/** Skills are judged against each other. A skill tested alone is judged against the control. */
export function verdictOf(whole: ScoreTable, margin: number): Verdict {
  return { ...judge(whole.running(), margin), look: looksOf(whole.store.project.config) };
}

function judge(table: ScoreTable, margin: number): Verdict {
  const { project, design } = table.store;
  const { race } = project.config;
  const cases = race?.over ? casesBy(race, race.closed) : design.trials.length;
  const [complete, planned] = [table.completeRounds, cases * design.repeats];
  const isEmpty = planned === 0 && !project.config.left_out;
  // Whoever watches for a win and then stops the run would see noise win far too often.
  const isUnderWay = project.config.status === 'running' && complete < planned;
  if (isEmpty || isUnderWay || complete < COMPLETE_SHARE * planned) {
    const share = t`${complete} of ${plural(planned, design.repeats > 1 ? 'case repeat' : 'case')}`;
    const whom = race?.drops.length ? t`every skill that is still in` : t`every skill`;
    const progress =
      complete === 1
        ? t`No verdict yet: ${share} is scored for ${whom}.`
        : t`No verdict yet: ${share} are scored for ${whom}.`;
    const lead = leadSoFar(table);
    return lead
      ? verdict('incomplete', `${progress} ${lead.sentence}`, { leader: lead.leader })
      : verdict('incomplete', progress);
  }

  const untestable = firstUntestable(table);
  if (untestable)
    return verdict('incomplete', t`No verdict. ${untestable.sentence}`, { untestable });

  const field = fieldOf(table);
  const { running, dropped, control } = field;
  const hasRivals = running.length + dropped.length > 1;
  if (!hasRivals && !control) {
    return verdict(
      'undecided',
      t`${running[0]?.label ?? ''} ran alone, and the cases were not run with no skill, so there is nothing to compare it with.`,
    );
  }

  const decision =
    hasRivals || !control ? decideField(field, margin) : decide([...running, control], margin);
  const caveat = hasRivals && control ? controlCaveat(decision.leader, control) : '';
  const saturated = isSaturated(table.variants.map((variant) => table.scores(variant)));
  if (decision.kind === 'winner') {
    const { variant } = nearest(decision, 'beaten').rival;
    const much_worse = muchWorseCases(table.with(variant), decision.leader.variant, variant);
    const won = hasRivals ? winner(table, decision, caveat) : alone(decision);
    return { ...won, saturated, much_worse: won.kind === 'hurts' ? [] : much_worse };
  }
  const level =
    decision.kind === 'undecided'
      ? undecided(table, decision, margin)
      : equivalent(decision, margin, caveat);
  return level.identical
    ? { ...level, saturated }
    : withoutWinner(table, decision, { ...level, saturated });
}

/** Who is ahead in a project that has more to come, among the same variants that its verdict will judge. */
export function leadSoFar(table: ScoreTable): Pick<Verdict, 'leader' | 'sentence'> | undefined {
  const { config } = table.store.project;
  if (table.completeRounds === 0 || config.shard || isReadOnly(config)) return undefined;
  const { running, control } = fieldOf(table);
  const field = running.length === 1 && control ? [...running, control] : running;
  const [first, second] = field.toSorted((a, b) => mean(b.scores) - mean(a.scores));
  if (!first || !second || first.fingerprint === second.fingerprint) return undefined;
  const lead = round(mean(first.scores) - mean(second.scores), 1);
  if (lead === 0 || firstUntestable(table)) return undefined;
  return {
    leader: { variant: first.key, label: first.variant.label },
    sentence: t`So far ${first.label} leads ${second.label} by ${lead.toFixed(1)} points, which may still change.`,
  };
}

function points({ gap, risk }: Duel<RaceEntrant>): string {
  return gapInWords(shown(gap), risk);
}

function gapOf({ gap, risk }: Duel<RaceEntrant>): Pick<Verdict, 'gap' | 'confidence'> {
  return { gap: shown(gap), confidence: round(1 - risk, 10) };
}

function controlCaveat(leader: RaceEntrant, control: RaceEntrant): string {
  const lift = estimateGap(leader.scores, control.scores, leader.risk);
  if (lift.interval[0] > 0) return '';
  const standing = lift.interval[1] < 0 ? t`does worse than` : t`is not clearly better than`;
  return t`, but ${leader.label} ${standing} using no skill (${signed(lift.mean)} points)`;
}

function nearest(
  { duels }: Decision<RaceEntrant>,
  ...outcomes: Duel<RaceEntrant>['outcome'][]
): Duel<RaceEntrant> {
  const found = duels.find(({ outcome }) => outcomes.includes(outcome));
  if (!found) throw new RangeError(`No duel is ${outcomes.join(' or ')}.`);
  return found;
}

function winner(table: ScoreTable, decision: Decision<RaceEntrant>, caveat: string): Verdict {
  const { leader, duels } = decision;
  const duel = nearest(decision, 'beaten');
  const { rival } = duel;
  const whom = duels.length > 1 ? t`the runner-up, ${rival.label},` : rival.label;
  const isDropped = !table.variants.includes(rival.variant);
  const where = isDropped ? t` on the ${plural(rival.scores.length, 'case')} that both ran` : '';
  const sentence = t`${leader.label} wins: it beats ${whom} by ${points(duel)}${where}${caveat}.`;
  return verdict('winner', sentence, wonBy(leader, duel));
}

function alone(decision: Decision<RaceEntrant>): Verdict {
  const { leader } = decision;
  const duel = nearest(decision, 'beaten');
  if (leader.key === CONTROL.key) {
    const sentence = t`${duel.rival.label} hurts: Claude scores lower with it than without it, by ${points(duel)}.`;
    return verdict('hurts', sentence, gapOf(duel));
  }
  const sentence = t`${leader.label} helps: Claude scores higher with it than without it, by ${points(duel)}.`;
  return verdict('helps', sentence, wonBy(leader, duel));
}

function wonBy({ skillId, key }: RaceEntrant, duel: Duel<RaceEntrant>): Partial<Verdict> {
  return { winner_skill_id: skillId, winner_variant: key, ...gapOf(duel) };
}

function equivalent(decision: Decision<RaceEntrant>, margin: number, caveat: string): Verdict {
  const peers = decision.duels.filter(({ outcome }) => outcome !== 'beaten');
  const identical = peers.every(({ outcome }) => outcome === 'identical');
  const names = listOf(
    [decision.leader, ...peers.map(({ rival }) => rival)].map(({ label }) => label),
  );
  const likeness = identical
    ? t`are identical texts, so any gap between them is luck`
    : t`are equivalent on these cases: the gap is within ${plural(margin, 'point')}`;
  const rest = peers.length < decision.duels.length ? t`, and they lead the rest` : '';
  const gap = gapOf(nearest(decision, 'identical', 'equivalent'));
  return verdict('equivalent', `${names} ${likeness}${rest}${caveat}.`, { identical, ...gap });
}

function undecided(table: ScoreTable, decision: Decision<RaceEntrant>, margin: number): Verdict {
  const { leader, duels } = decision;
  const duel = nearest(decision, 'open');
  const { rival, gap } = duel;
  const open = duels.filter(({ outcome }) => outcome === 'open');
  const needed = Math.max(
    table.compared.length + 1,
    ...open.map((one) => casesToSettle(one.gap, margin, one.risk)),
  );
  const lead = shown(gap).mean === 0 ? t`and ${rival.label} differ by` : t`leads ${rival.label} by`;
  const sentence = t`Undecided: ${leader.label} ${lead} ${points(duel)}, which could be luck.`;
  const differences = largestDifferences(table.with(rival.variant), leader.variant, rival.variant);
  return verdict('undecided', sentence, {
    ...gapOf(duel),
    cases_needed: needed,
    differences,
    next_step: nextStepOf(table, leader, open),
  });
}
