import { hashOf } from '../../base/hash';
import { listOf } from '../../base/text';
import { groupBy, sum, unique } from '../../base/values';
import type { Commands, JobControls, JobQuote } from '../../runner/job';
import type { JobScope } from '../../workspace/jobs';
import type { Workspace } from '../../workspace/workspace';
import { sumEstimates } from './estimate';
import type { ProjectPlan } from './plan';
import type { ProjectQuote } from './quote';
import { jobQuoteOf } from './quote-text';

/** One project of a batch. */
export interface BatchPart extends ProjectPlan {
  /** Buys what must be there before the project can be made, such as its cases. */
  prepare?: (controls: JobControls) => Promise<void>;
  /** Set when it has had its first turn in an earlier run. */
  costToFinding?: number | undefined;
}

/** Several projects under one quote, one consent and one budget. With no parts, it has an empty quote. */
export interface Batch extends Pick<ProjectPlan, 'commands' | 'canSkipCommands'> {
  workspace: Workspace;
  quote: JobQuote;
  parts: BatchPart[];
  /** Why something that was asked for is left out. */
  problems: string[];
  /** Set when its projects are made one by one, so that the rest has to be planned again. */
  scope?: JobScope;
  isBrief?: boolean;
  /** Its projects are races of one skill, which share the budget round by round. */
  takesTurns?: boolean;
  /** Wraps the whole run. */
  hold?: <T>(run: () => Promise<T>) => Promise<T>;
}

const MOST_NAMED = 6;

interface BatchHead extends Pick<ProjectQuote, 'name' | 'scope'> {
  problems?: string[];
  notes?: string[];
}

export function batchOf(workspace: Workspace, parts: BatchPart[], head: BatchHead): Batch {
  const { problems = [], name } = head;
  const [first] = parts;
  return {
    workspace,
    parts,
    problems,
    quote: first
      ? jobQuoteOf(totalOf(first, parts, head))
      : { name, isPaid: false, rows: [], notes: [] },
    commands: joined(parts.flatMap(({ commands }) => commands ?? [])),
    canSkipCommands: parts.some(({ canSkipCommands }) => canSkipCommands),
  };
}

function totalOf(
  first: BatchPart,
  parts: BatchPart[],
  { problems = [], notes = [], ...head }: BatchHead,
): ProjectQuote {
  const quotes = parts.map(({ quote }) => quote);
  const total = (of: (quote: ProjectQuote) => number): number => sum(quotes.map(of));
  const all = (of: (quote: ProjectQuote) => string): string => unique(quotes.map(of)).join(', ');
  const gaps = quotes.flatMap(({ detectableGap }) => detectableGap ?? []);
  const writer = quotes.find(({ writing }) => writing)?.writing;
  return {
    ...first.quote,
    ...head,
    cases: total(({ cases }) => cases),
    agent: quotes.every(({ agent }) => agent) ? first.quote.agent : undefined,
    answers: total(({ answers }) => answers),
    gradings: total(({ gradings }) => gradings),
    cached: {
      answers: total(({ cached }) => cached.answers),
      gradings: total(({ cached }) => cached.gradings),
    },
    writing: writer && { ...writer, calls: total(({ writing }) => writing?.calls ?? 0) },
    model: all(({ model }) => model),
    judgeModel: all(({ judgeModel }) => judgeModel),
    estimate: {
      ...sumEstimates(quotes.map(({ estimate }) => estimate)),
      learntFrom: Math.max(...quotes.map(({ estimate }) => estimate.learntFrom)),
    },
    isRace: quotes.some(({ isRace }) => isRace),
    isPriceGuessed: quotes.some(({ isPriceGuessed }) => isPriceGuessed),
    rubrics: parts.length > 1 ? '' : first.quote.rubrics,
    detectableGap: gaps.length > 0 ? Math.max(...gaps) : null,
    skills: quotes.flatMap(({ skills = [] }) => skills),
    notes: unique([...problems, ...notes, ...merged(quotes.flatMap((quote) => quote.notes))]),
  };
}

/** "a: note" and "b: note" become "a, b: note". */
function merged(notes: readonly string[]): string[] {
  const split = unique(notes).map((note) => /^(?:([^:]{1,80}): )?([^]*)$/.exec(note) ?? []);
  return groupBy(split, ([, name, said]) => `${String(!name)} ${said ?? ''}`).map((same) => {
    const names = same.flatMap(([, name]) => name ?? []);
    return [listOf(names, MOST_NAMED), same[0]?.[2]].filter(Boolean).join(': ');
  });
}

function joined(all: Commands[]): Commands | undefined {
  const [first, second] = all;
  if (!first || !second) return first;
  return {
    digest: hashOf(...all.map(({ digest }) => digest)),
    lines: unique(all.flatMap(({ lines }) => lines)),
    listing: all.map(({ listing }) => listing).join('\n\n'),
    sandbox: first.sandbox,
    confined: all.some(({ confined }) => confined),
    unconfined: unique(all.flatMap(({ unconfined }) => unconfined)),
    optional: all.every(({ optional }) => optional),
    notes: unique(all.flatMap(({ notes }) => notes)),
  };
}
