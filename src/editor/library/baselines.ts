import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { describeIssues, z } from '../../base/zod';
import { ENOUGH_CASES } from '../../compare';
import {
  BASELINES,
  caseCount,
  DEFAULT_COUNT,
  exportCases,
  findEntry,
  type GenerateRequest,
  planGeneration,
  storeSource,
} from '../../library';
import { type Asset, safeName, writeText } from '../../workspace';
import { openCases } from '../case-editor/baseline-files';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { notify } from '../messages';
import { answered } from '../progress';
import { contextFromSettings } from '../settings';
import { EntryRow } from '../trees/library-rows';
import { type CommandTarget, entriesFor } from './pick-entries';
import { browse } from './pick-sources';

const required = (text: string): string | undefined =>
  text.trim() ? undefined : t`This cannot be blank.`;

export async function newBaseline(host: Host): Promise<void> {
  const library = await host.library();
  const name = (
    await answered(
      vscode.window.showInputBox({ title: t`Name of the new baseline`, validateInput: required }),
    )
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
  const [{ id, name }] = await entriesFor(host, target, {
    title: t`Export`,
    kind: 'baseline',
  });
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
  const { format, file } = await answered(
    vscode.window.showQuickPick(formats, { title: t`Export as` }),
  );
  const uri = await answered(
    vscode.window.showSaveDialog({
      title: t`Export to`,
      defaultUri: vscode.Uri.joinPath(vscode.Uri.file(library.folder), file),
    }),
  );
  const { text, warnings } = await exportCases(library, id, format);
  await writeText(uri.fsPath, text);
  notify(
    warnings.length > 0 ? 'warning' : 'info',
    [t`Exported ${name}`, ...warnings].join('; ') + '.',
    [t`Open`, 'vscode.open', uri],
  );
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
    goal: await answered(
      vscode.window.showInputBox({
        title: t`What task should the cases test?`,
        validateInput: required,
        ignoreFocusOut: true,
      }),
    ),
  });
  const sources = [
    { label: t`A description of the task`, ask: fromWords },
    {
      label: t`A requirements file`,
      ask: async () => ({ requirements: (await browse(t`Requirements`))[0] }),
    },
    { label: t`A skill`, ask: fromSkill },
  ];
  const { ask } =
    target.clicked instanceof EntryRow
      ? { ask: fromSkill }
      : await answered(vscode.window.showQuickPick(sources, { title: t`Generate cases from` }));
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
  const { value, stop: shortfall } = await runShortJob(
    host,
    contextFromSettings(),
    (context, signal) => planGeneration(context, library, request, signal),
  );
  if (shortfall && shortfall.code !== 'CANCELLED')
    notify('warning', t`Not all the cases were written. ${shortfall.advice}`);
  return answered(host.caseEditor.review(vscode.Uri.file(value.path)));
}

export function askForGoal(): Promise<string> {
  const prompt = t`Optional: the work that you need done well, in a sentence or two.`;
  return answered(
    vscode.window.showInputBox({
      title: t`What should the cases test?`,
      prompt,
      ignoreFocusOut: true,
    }),
  );
}

export async function askForCount(suggested: number): Promise<number> {
  const count = z.coerce.number().pipe(caseCount);
  const validateInput = (text: string): string | undefined => {
    const { error } = count.safeParse(text);
    return error && describeIssues(error);
  };
  const prompt = t`Ten cases find a true 5-point gap about a third of the time; ${ENOUGH_CASES} find most.`;
  return count.parse(
    await answered(
      vscode.window.showInputBox({
        title: t`How many cases?`,
        value: String(suggested),
        prompt,
        validateInput,
      }),
    ),
  );
}
