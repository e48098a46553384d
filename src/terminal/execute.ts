import { AssayError } from '../base/errors';
import { oneLine } from '../base/text';
import { round } from '../base/values';
import { announced } from '../reports/announce';
import type { Lab } from '../runner/lab';
import { resetOf } from '../runner/quota';
import { ENOUGH_CASES, FEW_CASES } from '../compare/notes';
import type { Plan } from '../compare/plan';
import { isPaid, type Quote } from '../compare/quote';
import { checkedSkills, quoteJson, quoteRows } from '../compare/quote-text';
import { acrossResets } from '../compare/across-resets';
import type { Ledger } from '../compare/ledger';
import type { Performer } from '../compare/open-runner';
import { runProject } from '../compare/run';
import type { Usage } from '../runner/task';
import { webhookIn } from '../system/webhook';
import type { Project } from '../workspace/project';
import { allowCommands, type ExecOptions, wantsCommands } from './allow-exec';
import { confirm } from './consent';
import type { CommonOptions, RunOptions } from './options';
import { type Reply, say } from './output';
import { quotedSkillsText } from './overview-text';
import { Session } from './session';
import { replyWith } from './project-reply';

/** Work on a project, and how to report it. */
export interface Job {
  /** The command that goes on with it. */
  command: string;
  run: Performer;
  reply: (ledger: Ledger, more: object) => Promise<Reply>;
  /** The baseline that could be given more cases. */
  extendable?: string | undefined;
}

/** Shows a plan's quote, asks, runs it with a progress bar, and reports. */
export async function execute(
  lab: Lab,
  options: RunOptions & ExecOptions,
  plan: (signal: AbortSignal) => Promise<Plan>,
  { command = 'run', run = runProject, reply = replyWith, extendable }: Partial<Job> = {},
): Promise<Reply> {
  const perform = performerFor(run, options, command === 'iterate');
  const session = new Session();
  const { signal } = session;
  const planned = await plan(signal);
  if (options.dryRun) return dryRun(planned);
  const { quote, accept, consent } = await settle(planned, options, signal, extendable);
  if (isPaid(quote)) await confirm('Run it?', options.yes, signal);
  const project = await accept();

  const { ledger, spent, stop } = await session.during({ ...lab, consent }, (allowed, controls) =>
    perform(allowed, project, controls),
  );
  const replied = await reply(ledger, thisRun(spent));
  return stop ? { ...replied, error: withResumeHint(stop, project, options, command) } : replied;
}

/** A run with what the flags add to it. */
export function performerFor(run: Performer, options: RunOptions, isIteration = false): Performer {
  const patient = options.waitForReset ? acrossResets(run) : run;
  if (!options.notify) return patient;
  const webhook = webhookIn(process.env);
  if (!webhook)
    throw new AssayError(
      'BAD_USAGE',
      '--notify has no webhook.',
      'Put its address in ASSAY_WEBHOOK.',
    );
  return announced(patient, { webhook, afterMs: 0, isIteration });
}

export function thisRun({ calls, cost_usd }: Usage): object {
  return { this_run: { calls, cost_usd: round(cost_usd, 6) } };
}

/** Shows the quote and gets consent to its commands, or does without those that it can. */
async function settle(
  plan: Plan,
  options: ExecOptions,
  signal: AbortSignal,
  extendable?: string,
): Promise<Plan & Pick<Lab, 'consent'>> {
  const { commands, withoutCommands } = plan;
  const isOptional = commands?.optional && withoutCommands;
  if (isOptional && !(await wantsCommands(commands, options, signal)))
    return settle(await withoutCommands(signal), options, signal, extendable);
  showQuote(plan.quote, extendable);
  if (isOptional) return { ...plan, consent: { digest: commands.digest, unsandboxed: false } };
  return { ...plan, consent: commands && (await allowCommands(commands, options, signal)) };
}

export function dryRun({ quote, commands }: Pick<Plan, 'quote' | 'commands'>): Reply {
  const lines = commands ? [...commands.lines, ...commands.unconfined] : [];
  const text = [...quoteLines(quote), ...lines.map((line) => labelled('Runs', line))].join('\n');
  return { json: { quote: { ...quoteJson(quote), commands: lines } }, text };
}

export const labelled = (label: string, value: string): string =>
  `${label.padEnd(9)} ${oneLine(value, 2000)}`;

function quoteLines(quote: Quote): string[] {
  return [
    ...quoteRows(quote).map((row) => labelled(...row)),
    ...quotedSkillsText(checkedSkills(quote)),
    ...quote.notes.map((note) => labelled('Note', note)),
  ];
}

export function showQuote(quote: Quote, extendable?: string): void {
  say(quoteLines(quote).join('\n'));
  if (quote.cases < FEW_CASES && extendable) {
    say(
      `${''.padEnd(9)} To extend it: assay baseline generate --extend ${oneLine(JSON.stringify(extendable))} --count ${ENOUGH_CASES - quote.cases}`,
    );
  }
  say();
}

/** For a command that the user is told to type. */
export function workspaceFlag({ workspace }: CommonOptions): string {
  return workspace === 'workspace' ? '' : ` --workspace ${JSON.stringify(workspace)}`;
}

export function withResumeHint(
  stop: AssayError,
  { config }: Project,
  options: CommonOptions,
  command = 'run',
): AssayError {
  const hint = `To go on from here: assay ${command} ${config.id.slice(0, 8)}${workspaceFlag(options)}`;
  const wait = resetOf(stop) ? ' (add --wait-for-reset to have it wait)' : '';
  return new AssayError(stop.code, stop.message, `${stop.nextStep} ${hint}${wait}`.trim());
}
