import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { closeRound } from '../../stats/race';
import { updateProject } from '../../workspace/projects/project';
import type { Race } from '../../workspace/projects/project-config';
import { casesBy, roundOf } from '../course';
import type { Slot } from '../design';
import { fieldOf } from '../report/race-field';
import { shown } from '../report/ranking';
import { ScoreTable } from '../report/score-table';
import type { ResultStore } from '../result-store';

/** What a race needs of the run that it is part of. */
export interface RaceRun {
  store: ResultStore;
  due: () => Slot[];
  /** Buys what these lack. False once the run has been stopped. */
  fill: (slots: Slot[]) => Promise<boolean>;
  onClosed: (news: string | undefined) => void;
  /** Ends the run after one round, for others to have their turn. */
  isOneRound?: boolean | undefined;
}

const STALLED = t`Some results could not be scored, so no more skills are dropped early in this run.`;

/**
 * Buys what is due: at once, or in a race round by round. A round is decided from its own scores and
 * those before it, once all are in, so it comes out the same however the run was cut up.
 */
export async function runRounds({
  store,
  due,
  fill,
  onClosed,
  isOneRound,
}: RaceRun): Promise<void> {
  const { project } = store;
  for (let { race } = project.config; race && !race.over; { race } = project.config) {
    const open = race;
    const isIn = ({ caseId }: Slot): boolean => roundOf(open, caseId) <= open.closed + 1;
    const lacks = (slot: Slot): boolean => isIn(slot) && store.lacksScore(slot);
    let goesOn = await fill(due().filter(isIn));
    // One stray fault would cost all that the race saves.
    if (goesOn && store.slots.some(lacks)) goesOn = await fill(due().filter(lacks));
    if (store.slots.some(lacks)) {
      if (!goesOn || isOneRound) return;
      const later = due().filter((slot) => !isIn(slot));
      if (later.length > 0) onClosed(STALLED);
      await fill(later);
      return;
    }
    const { next, news } = afterRound(store, race);
    await updateProject(project, { race: next });
    onClosed(news);
    if (next.over || isOneRound) return;
  }
  await fill(due());
}

function afterRound(store: ResultStore, race: Race): { next: Race; news: string | undefined } {
  const { trials, repeats } = store.design;
  const round = race.closed + 1;
  const table = new ScoreTable(
    store,
    trials.filter(({ id }) => roundOf(race, id) <= round),
  );
  const { leader, drops, recalls, over } = closeRound(fieldOf(table), {
    round,
    rounds: race.rounds.length,
    margin: store.project.config.margin,
  });
  if (recalls.length > 0) {
    const kept = race.drops.filter(({ variant }) => !recalls.some(({ key }) => key === variant));
    return {
      next: { ...race, drops: kept },
      news: t`Back in the race, since ${leader.label} now leads and must beat everyone: ${listOf(recalls.map(({ label }) => label))}.`,
    };
  }
  const added = drops.map(({ rival, gap, risk }) => ({
    variant: rival.key,
    round,
    repeats,
    by: leader.key,
    gap: shown(gap),
    risk,
  }));
  const names = listOf(drops.map(({ rival }) => rival.label));
  return {
    next: { ...race, closed: round, over, drops: [...race.drops, ...added] },
    news: names ? t`Dropped after ${plural(casesBy(race, round), 'case')}: ${names}.` : undefined,
  };
}
