import { AssayError, toAssayError, type ErrorCode } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { dollars } from '../base/text';
import { sum, unique } from '../base/values';
import type { ErrandControls } from '../runner/errand';
import type { Lab } from '../runner/lab';
import { addUsage, NO_USAGE, type Usage } from '../runner/task';
import type { Project } from '../workspace/project';
import type { Commands } from './commands';
import type { RunOutcome } from './open-runner';
import type { Plan } from './plan';
import type { Quote } from './quote';

/** One project of a batch. Accepting it may itself cost something, such as its cases. */
export interface BatchPart extends Pick<Plan, 'quote' | 'commands'> {
  accept: (controls: ErrandControls, budgetUsd: number) => Promise<Project>;
}

/** Several projects under one quote, one consent and one budget. */
export interface Batch extends Pick<Plan, 'quote' | 'commands'> {
  parts: BatchPart[];
}

export interface BatchControls extends Omit<ErrandControls, 'onSpent'> {
  /** Runs one part's project, as the front end would any other. */
  perform: (lab: Lab, project: Project, index: number) => Promise<RunOutcome>;
}

export interface BatchOutcome {
  spent: Usage;
  /** Why work is left, if any is. */
  stop: AssayError | undefined;
}

/** These concern one part, and the next may do better. */
const OWN_TROUBLES: ErrorCode[] = [
  'RESULTS_UNSCORED',
  'PROJECT_BUSY',
  'TOO_FEW_CASES',
  'TESTS_FAULTY',
  'OUTPUT_PARSE_FAILED',
  'MODEL_REFUSED',
  'INVALID_FILE',
];

/** Undefined when there is nothing to run. */
export function batchOf(
  parts: BatchPart[],
  head: Pick<Quote, 'name' | 'scope' | 'notes'>,
): Batch | undefined {
  const [first] = parts;
  if (!first) return undefined;
  const quotes = parts.map(({ quote }) => quote);
  const total = (of: (quote: Quote) => number): number => sum(quotes.map(of));
  const all = (of: (quote: Quote) => string): string => unique(quotes.map(of)).join(', ');
  const gaps = quotes.flatMap(({ detectableGap }) => detectableGap ?? []);
  const writer = quotes.find(({ writing }) => writing)?.writing;
  const quote: Quote = {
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
      costUsd: total(({ estimate }) => estimate.costUsd),
      rangeUsd: [
        total(({ estimate }) => estimate.rangeUsd[0]),
        total(({ estimate }) => estimate.rangeUsd[1]),
      ],
      seconds: total(({ estimate }) => estimate.seconds),
      learntFrom: Math.max(...quotes.map(({ estimate }) => estimate.learntFrom)),
    },
    isPriceGuessed: quotes.some(({ isPriceGuessed }) => isPriceGuessed),
    rubrics: parts.length > 1 ? '' : first.quote.rubrics,
    detectableGap: gaps.length > 0 ? Math.max(...gaps) : null,
    skills: quotes.flatMap(({ skills = [] }) => skills),
    notes: unique([...head.notes, ...quotes.flatMap(({ notes }) => notes)]),
  };
  return { quote, commands: joined(parts.flatMap(({ commands }) => commands ?? [])), parts };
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

/** Runs the parts in turn, each on what is left of the budget. */
export async function runBatch(
  lab: Lab,
  { parts, commands }: Batch,
  controls: BatchControls,
): Promise<BatchOutcome> {
  const outcome: BatchOutcome = { spent: NO_USAGE, stop: undefined };
  const onSpent = (usage: Usage): void => void (outcome.spent = addUsage(outcome.spent, usage));
  const left = (): number => lab.budgetUsd - outcome.spent.cost_usd;
  const given = lab.consent?.digest === commands?.digest ? lab.consent : undefined;

  const run = async (part: BatchPart, index: number): Promise<AssayError | undefined> => {
    controls.signal.throwIfAborted();
    const title = t`${part.quote.name} (${index + 1} of ${parts.length})`;
    const onProgress = (message: string): void => controls.onProgress(`${title}: ${message}`);
    controls.onProgress(title);
    const project = await part.accept({ signal: controls.signal, onProgress, onSpent }, left());
    const consent = given && part.commands && { ...given, digest: part.commands.digest };
    const { spent, stop } = await controls.perform(
      { ...lab, consent, budgetUsd: left() },
      project,
      index,
    );
    onSpent(spent);
    return stop;
  };

  for (const [index, part] of parts.entries()) {
    const stop = await run(part, index).catch(toAssayError);
    if (!stop) continue;
    if (stop.code === 'BUDGET_REACHED') {
      const message = t`The budget of ${dollars(lab.budgetUsd)} would not cover the next call.`;
      return { ...outcome, stop: new AssayError(stop.code, message) };
    }
    if (!OWN_TROUBLES.includes(stop.code)) return { ...outcome, stop };
    outcome.stop ??= new AssayError(
      'RESULTS_UNSCORED',
      `${part.quote.name}: ${stop.message}`,
      stop.nextStep,
    );
  }
  return outcome;
}
