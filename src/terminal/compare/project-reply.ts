import { relative } from 'node:path';
import { AssayError, toAssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import {
  findProject,
  type NextStep,
  type Report,
  ResultStore,
  spareCases,
  summarise,
} from '../../compare';
import { afterParts, afterTriggers, creditOf, type Proof, proofNow } from '../../improve';
import { libraryOf } from '../../library';
import { type Gate, type GateRequest, gatesOf, hasGates } from '../../reports';
import { triggersOf } from '../../triggers';
import { type Project, Workspace } from '../../workspace';
import { commandsFor, followUpText } from '../improve/follow-up-text';
import { segmentsText } from '../improve/text';
import { paragraphs } from '../layout';
import type { CommonOptions } from '../options';
import type { CommandReply } from '../output';
import { footer, reportText, titleOf } from './report-text';
import { triggersText } from './trigger-text';

export async function loadProject(reference: string, options: CommonOptions): Promise<Project> {
  return findProject(await Workspace.open(options.workspace), reference);
}

export async function loadStore(reference: string, options: CommonOptions): Promise<ResultStore> {
  return ResultStore.load(await loadProject(reference, options));
}

/** A project's report, in the form that fits its kind. */
export async function replyWith(store: ResultStore, more: object = {}): Promise<CommandReply> {
  const report = summarise(store);
  const { project, progress, usage, reused } = report;
  if (project.kind === 'segments') {
    const credit = await creditOf(store);
    const next_step = afterParts(store, credit);
    const next = await followUpText(store.project, next_step);
    return {
      json: { project, progress, usage, reused, ...credit, next_step, ...more },
      text: paragraphs(titleOf(project), segmentsText(credit), next, footer(report)),
    };
  }
  const found = triggersOf(store);
  if (found) {
    const next_step = afterTriggers(store, found);
    const next = await followUpText(store.project, next_step);
    return {
      json: { project, progress, usage, reused, ...found, next_step, ...more },
      text: paragraphs(titleOf(project), triggersText(found), next, footer(report)),
    };
  }
  const proof = await proofNow(store);
  if (proof) {
    const next = await followUpText(store.project, proof.next_step);
    return { json: { ...report, proof, ...more }, text: proofText(report, proof, next) };
  }
  const commands = await nextCommands(store, report.verdict.next_step);
  return {
    json: { ...report, ...more },
    text: reportText(report, report.verdict.sentence, commands),
  };
}

/** A project's file may come from anywhere, and these lines are meant to be pasted into a shell. */
const asWord = (id: string): string => id.replace(/[^\w-]/g, '');

/** The commands that take an undecided project's next step. */
async function nextCommands(store: ResultStore, step: NextStep | null): Promise<string[]> {
  if (!step || step.kind === 'accept') return [];
  const { workspace, config } = store.project;
  const root = relative(process.cwd(), workspace.root) || '.';
  const where = root === 'workspace' ? '' : ` --workspace ${oneLine(JSON.stringify(root), 500)}`;
  const extend = (how: string): string =>
    `assay extend ${asWord(config.id).slice(0, 8)} ${how}${where}`;
  if (step.kind === 'harder') return commandsFor(store.project, { kind: 'harder' });
  if (step.repeats) return [extend(`--repeats ${step.repeats}`)];

  const baseline = asWord(step.baseline_id ?? '');
  const library = libraryOf(workspace, process.cwd(), process.env);
  const spare = await spareCases(library, store, baseline);
  if (spare === undefined) return [extend('--baseline <baseline>')];
  const lacking = (step.cases ?? 0) - spare;
  return [
    ...(lacking > 0
      ? [`assay baseline generate --extend ${baseline} --count ${lacking}${where}`]
      : []),
    extend(`--baseline ${baseline}`),
  ];
}

/** The gates that were asked for, and what they make of the exit code. */
export function decideGates(
  store: ResultStore,
  request: GateRequest,
): { gates: Gate[]; error?: AssayError | undefined } {
  if (!hasGates(request)) return { gates: [] };
  try {
    const gates = gatesOf(store, request);
    const failed = gates.filter(({ passed }) => !passed).map(({ sentence }) => sentence);
    return {
      gates,
      error: failed.length > 0 ? new AssayError('CHECK_FAILED', failed.join(' ')) : undefined,
    };
  } catch (error) {
    return { gates: [], error: toAssayError(error) };
  }
}

/** `replyWith`, under these gates. */
export function gatedReply(request: GateRequest): typeof replyWith {
  return async (store, more) => {
    const { gates, error } = decideGates(store, request);
    const { json, text } = await replyWith(store, hasGates(request) ? { ...more, gates } : more);
    const lines = gates.map(
      ({ passed, sentence }) => `Gate ${passed ? 'passed' : 'FAILED'}: ${oneLine(sentence, 500)}`,
    );
    return { json, text: paragraphs(text, lines.join('\n')), error };
  };
}

/** The verdict's own cases are between whichever two lead, which may both be sources. */
function proofText(report: Report, { sentence, differences }: Proof, next: string): string {
  const cases = differences?.cases ?? [];
  const intro =
    cases.length > 0 ? ` The draft differs most from ${differences?.label ?? ''} on:` : '';
  const verdict = {
    ...report.verdict,
    differences: cases,
    much_worse: [],
    choice: null,
    next_step: null,
  };
  return paragraphs(reportText({ ...report, verdict }, sentence + intro), next);
}
