import { createInterface } from 'node:readline/promises';
import { auditOf } from '../audit/audit';
import { closestPair, type Pair, planHeadToHead } from '../audit/head-to-head';
import { DEFAULT_PROBES, planProbes } from '../audit/probes';
import { gradeBlind, nextBlind, setOverride } from '../audit/reviews';
import { tally } from '../audit/tally';
import { AssayError } from '../base/errors';
import { findSlot, findVariant } from '../compare/find-slot';
import type { Ledger } from '../compare/ledger';
import { describeProject } from '../compare/summary';
import { userScore } from '../workspace/records';
import { auditText, blindText, headToHeadText } from './audit-text';
import { runErrand } from './execute';
import { type CommonOptions, labOf, type RunOptions } from './options';
import { type Reply, say } from './output';
import { loadLedger, replyWith } from './project-reply';
import { titleOf } from './report-text';

export async function audit(
  project: string,
  options: RunOptions & { probe?: number | true },
): Promise<Reply> {
  const ledger = await loadLedger(project, options);
  const count = options.probe === true ? DEFAULT_PROBES : options.probe;
  const probed = count
    ? await runErrand(labOf(options), options, (lab, signal) =>
        planProbes(lab, ledger, count, signal),
      )
    : undefined;
  return { ...(await auditReply(ledger)), error: probed?.stop };
}

async function auditReply(ledger: Ledger): Promise<Reply> {
  const [project, found] = [describeProject(ledger.project), await auditOf(ledger)];
  return {
    json: { project, audit: found },
    text: `${titleOf(project)}\n\n${auditText(found, project)}`,
  };
}

export async function headToHead(
  reference: string,
  names: string[],
  options: RunOptions,
): Promise<Reply> {
  const ledger = await loadLedger(reference, options);
  const [a, b, extra] = names.map((name) => findVariant(ledger.design, name));
  if (a && (!b || extra || a === b))
    throw new AssayError('BAD_USAGE', 'Name two different variants, or none for the best two.');
  const pair: Pair = a && b ? [a, b] : closestPair(ledger);
  const { stop: error } = await runErrand(labOf(options), options, (lab, signal) =>
    planHeadToHead(lab, ledger, pair, signal),
  );
  const [project, head_to_head] = [describeProject(ledger.project), await tally(ledger, pair)];
  return {
    json: { project, head_to_head },
    text: `${titleOf(project)}\n\n${headToHeadText(head_to_head)}`,
    error,
  };
}

export interface OverrideOptions extends CommonOptions {
  score?: number;
  note?: string;
  clear?: boolean;
  repeat: number;
}

export async function override(
  [project = '', variant = '', caseId = '']: string[],
  options: OverrideOptions,
): Promise<Reply> {
  const { score, note = '', clear = false, repeat } = options;
  if (clear === (score !== undefined))
    throw new AssayError('BAD_USAGE', 'Give either --score with --note, or --clear.');
  const ledger = await loadLedger(project, options);
  const slot = findSlot(ledger.design, variant, caseId, repeat);
  await setOverride(ledger, slot, score === undefined ? null : { score, note });
  return replyWith(ledger);
}

/** At a terminal it asks for grade after grade. A program gives one and gets the next answer. */
export async function grade(
  project: string,
  options: CommonOptions & { id?: string; score?: number },
): Promise<Reply> {
  const { id, score, json } = options;
  const ledger = await loadLedger(project, options);
  if (id !== undefined && score !== undefined) await gradeBlind(ledger, id, score);
  else if (id !== undefined || score !== undefined)
    throw new AssayError('BAD_USAGE', '--id and --score go together.');
  else if (process.stdin.isTTY && !json) return askForGrades(ledger).then(() => auditReply(ledger));

  const answer = nextBlind(ledger) ?? null;
  const text = answer
    ? `${blindText(answer)}\n\nTo grade it: --id ${answer.id} --score <0 to 100>`
    : 'No answer is left to grade.';
  return { json: { answer }, text };
}

async function askForGrades(ledger: Ledger): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('q')));
  const ask = async (): Promise<string> => {
    const question = terminal.question('Your grade from 0 to 100, s to skip, q to finish: ');
    const typed = (await Promise.race([question, closed]).catch(() => 'q')).trim().toLowerCase();
    return /^[sq]$/.test(typed) || (typed && userScore.safeParse(Number(typed)).success)
      ? typed
      : ask();
  };
  const skipped: string[] = [];
  try {
    for (let answer = nextBlind(ledger); answer; answer = nextBlind(ledger, skipped)) {
      say(`\n${blindText(answer)}\n`);
      const typed = await ask();
      if (typed === 'q') break;
      if (typed === 's') skipped.push(answer.id);
      else await gradeBlind(ledger, answer.id, Number(typed));
    }
  } finally {
    terminal.close();
    say();
  }
}
