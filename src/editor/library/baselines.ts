import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { type CompareRequest, ENOUGH_CASES } from '../../compare';
import { planCases, screeningInWords } from '../../improve';
import {
  BASELINES,
  caseCount,
  DEFAULT_COUNT,
  exportCases,
  findEntry,
  type GenerateRequest,
  noteExport,
  storeSource,
} from '../../library';
import { type Asset, safeName, writeText } from '../../workspace';
import { openCases } from '../case-editor/baseline-files';
import { answered, askForText, askToPick, notBlank, problemIn } from '../dialogs';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { notify, notifyExported } from '../messages';
import { EntryRow } from '../trees/library-rows';
import { type CommandTarget, entriesFor } from './pick-entries';
import { browse } from './pick-sources';

export async function newBaseline(host: Host): Promise<void> {
  const library = await host.library();
  const name = (
    await askForText({ title: t`Name of the new baseline`, validateInput: notBlank })
  ).trim();
  const { asset } = await storeSource(library, BASELINES, {
    name,
    description: '',
    body: { cases: [] },
    warnings: [],
    origin: { pasted: true },
  });
  await openCases(host, await findEntry(library, 'baseline', asset.meta.id));
}

export async function exportBaseline(host: Host, target: CommandTarget): Promise<void> {
  const library = await host.library();
  const [{ id, name }] = await entriesFor(host, target, { title: t`Export`, kind: 'baseline' });
  const formats = [
    {
      label: 'JSON',
      description: t`holds everything`,
      format: 'json',
      file: `${safeName(name)}.cases.json`,
    },
    {
      label: 'CSV',
      description: t`for a spreadsheet`,
      format: 'csv',
      file: `${safeName(name)}.csv`,
    },
    { label: 'evals.json', description: t`for skill-creator`, format: 'evals', file: 'evals.json' },
  ] as const;
  const { format, file } = await askToPick(formats, { title: t`Export as` });
  const uri = await answered(
    vscode.window.showSaveDialog({
      title: t`Export to`,
      defaultUri: vscode.Uri.joinPath(vscode.Uri.file(library.folder), file),
    }),
  );
  const { text, warnings } = await exportCases(library, id, format);
  await writeText(uri.fsPath, text);
  await noteExport(library, id, uri.fsPath);
  notifyExported(name, warnings, uri);
}

/** From a skill's row, or else from whatever the user has. */
export async function generateBaseline(host: Host, target: CommandTarget): Promise<void> {
  const fromSkill = async (): Promise<Partial<GenerateRequest>> => {
    const [{ id }] = await entriesFor(host, target, {
      title: t`Generate cases for`,
      kind: 'skill',
    });
    return { skill: id, goal: await askForGoal() };
  };
  const fromWords = async (): Promise<Partial<GenerateRequest>> => ({
    goal: await askForText({
      title: t`What task should the cases test?`,
      validateInput: notBlank,
      ignoreFocusOut: true,
    }),
  });
  const sources = [
    { label: t`A description of the task`, ask: fromWords },
    {
      label: t`A requirements file`,
      ask: async () => ({ requirements: (await browse(t`Requirements`))[0] }),
    },
    { label: t`A skill`, ask: fromSkill },
    {
      label: t`A skill, with hard cases`,
      description: t`keeps only the cases that Claude fails with no skill; costs more`,
      ask: async () => ({ ...(await fromSkill()), hard: true }),
    },
  ];
  const { ask } =
    target.clicked instanceof EntryRow
      ? { ask: fromSkill }
      : await askToPick(sources, { title: t`Generate cases from` });
  await generateAndReview(host, { ...(await ask()), count: await askForCount(DEFAULT_COUNT) });
}

export async function extendBaseline(host: Host, target: CommandTarget): Promise<void> {
  const [{ id, asset }] = await entriesFor(host, target, {
    title: t`Generate more cases for`,
    kind: 'baseline',
  });
  const lacking = ENOUGH_CASES - (asset?.meta.case_count ?? 0);
  await generateAndReview(host, {
    extend: id,
    goal: await askForGoal(),
    count: await askForCount(Math.max(DEFAULT_COUNT, lacking)),
  });
}

/** Resolves with the baseline once the user has reviewed and saved the cases. */
export async function generateAndReview(host: Host, request: GenerateRequest): Promise<Asset> {
  const library = await host.library();
  const { value, stop: shortfall } = await runShortJob(host, (context, signal) =>
    planCases(context, library, request, signal),
  );
  if (value.screened) notify('info', screeningInWords(value.screened, value.cases.length));
  if (shortfall && shortfall.code !== 'CANCELLED')
    notify('warning', t`Not all the cases were written. ${shortfall.advice}`);
  return answered(host.caseEditor.review(vscode.Uri.file(value.path)));
}

/** Has more cases written for a request's first baseline, and puts the result in its place. */
export async function growFirstBaseline(
  host: Host,
  request: Pick<CompareRequest, 'baselines' | 'inputColumn'>,
  count: number,
): Promise<void> {
  const [extend, ...others] = request.baselines;
  const { meta } = await generateAndReview(host, {
    extend,
    inputColumn: request.inputColumn,
    count,
  });
  request.baselines = [meta.id, ...others];
}

export function askForGoal(): Promise<string> {
  const prompt = t`Optional: the work that you need done well, in a sentence or two.`;
  return askForText({ title: t`What should the cases test?`, prompt, ignoreFocusOut: true });
}

export async function askForCount(suggested: number): Promise<number> {
  const count = z.coerce.number().pipe(caseCount);
  const validateInput = (text: string): string | undefined => problemIn(count, text);
  const prompt = t`More cases can show smaller differences. If one skill is really 5 points better, ten cases show it about a third of the time, and ${ENOUGH_CASES} show it most of the time.`;
  return count.parse(
    await askForText({
      title: t`How many cases?`,
      value: String(suggested),
      prompt,
      validateInput,
    }),
  );
}
