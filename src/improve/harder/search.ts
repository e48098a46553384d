import { t } from '../../base/l10n';
import type { ResultStore } from '../../compare/result-store';
import type { ProjectRunner } from '../../compare/run/buyer';
import type { TestCase } from '../../formats/case';
import {
  BATCH,
  findConventions,
  writeCases,
  type WritingOrder,
} from '../../library/generation/case-writer';
import type { RunContext } from '../../runner/context';
import {
  type Candidates,
  candidatesThat,
  chosenFrom,
  ordinaryCountOf,
  triesInWords,
} from './candidates';
import { screen } from './screen';

/** Where one case in five is hard, so many tries find none about once in 400 searches. */
const FRUITLESS_TRIES = 30;

export interface HardSearch {
  context: RunContext;
  open: ProjectRunner;
  order: WritingOrder;
  mostTries: number;
  found: Candidates;
  save: () => Promise<void>;
  storeFor: (cases: TestCase[]) => Promise<ResultStore>;
  onStep: (message: string) => void;
}

/** Goes on from `found`, until enough hard cases are kept or the tries are used up. It throws when it is stopped. */
export async function searchHardCases(search: HardSearch): Promise<TestCase[]> {
  const { context, open, order, mostTries, found, save, onStep } = search;
  const { count, mode } = order;
  const ordinary = ordinaryCountOf(count);
  const tell = (): void =>
    onStep(
      t`${Math.min(count - ordinary, candidatesThat(found, 'hard').length)} of ${count - ordinary} hard cases found, ${Object.keys(found.outcomes).length} tried`,
    );

  tell();
  if (found.written.length === 0)
    await write(search, found.ordinary, ordinary - found.ordinary.length);
  for (;;) {
    const untried = candidatesThat(found, undefined);
    if (untried.length > 0) {
      const lost = await screen(context, open, await search.storeFor(untried), (id, outcome) => {
        found.outcomes[id] = outcome;
        tell();
        return save();
      });
      await noteLosses(search, lost);
      continue;
    }
    const room = Math.min(BATCH[mode], mostTries - found.written.length);
    const lacking = count - found.ordinary.length - candidatesThat(found, 'hard').length;
    const isHopeless =
      found.written.length >= FRUITLESS_TRIES && candidatesThat(found, 'hard').length === 0;
    if (room <= 0 || lacking <= 0 || found.is_exhausted || isHopeless) break;
    // One in two is the most that can be hoped for, so a small lack needs no whole batch.
    const written = await write(
      search,
      found.written,
      Math.min(room, 2 * lacking),
      triesInWords(found),
    );
    found.is_exhausted = written === 0;
  }
  return withConventions(search, chosenFrom(found, count));
}

/** A candidate gets a second try. An outage stops the runner, so one that is lost twice has a fault of its own. */
function noteLosses({ found, save }: HardSearch, ids: readonly string[]): Promise<void> {
  for (const id of ids) {
    if (found.lost.includes(id))
      found.outcomes[id] = { kind: 'dropped', why: 'It could not be run or checked.' };
    else found.lost.push(id);
  }
  return save();
}

/** Adds so many cases to one of the search's lists, and gives how many it got. */
async function write(
  { open, order, found, save }: HardSearch,
  list: TestCase[],
  count: number,
  tries?: string,
): Promise<number> {
  const had = list.length;
  const existing = [...order.existing, ...found.ordinary, ...found.written];
  const blind = { mode: order.mode, brief: { ...order.brief, tries }, count, existing };
  const { error } = await writeCases(open.runner, blind, (cases) => {
    list.splice(had, Infinity, ...cases);
    return save();
  });
  if (error) throw error;
  return list.length - had;
}

/** The skill's text is read only now, so it had no say in which cases were kept. */
async function withConventions(
  { open, order, found, save }: HardSearch,
  chosen: TestCase[],
): Promise<TestCase[]> {
  const { skillBody, mode } = order;
  if (skillBody === undefined) return chosen;
  while (found.finished.length < chosen.length) {
    const batch = structuredClone(chosen.slice(found.finished.length).slice(0, BATCH[mode]));
    const error = await findConventions(open.runner, batch, skillBody, mode);
    if (error) throw error;
    found.finished.push(...batch);
    await save();
  }
  return found.finished;
}
