import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import {
  type CompareRequest,
  ENOUGH_CASES,
  FEW_CASES,
  planComparison,
  type ProjectQuote,
  usualBaselines,
} from '../../compare';
import { judgeSamples } from '../../grading';
import type { KindName, Library } from '../../library';
import type { SettingsLayer } from '../../workspace';
import type { Host } from '../host';
import { askForGoal, generateAndReview, growFirstBaseline } from '../library/baselines';
import { askingForColumnOf, settleColumns } from '../library/columns';
import type { CommandTarget } from '../library/pick-entries';
import { GENERATE, pickSources } from '../library/pick-sources';
import { contextFromSettings, modeFromSettings, setting } from '../settings';
import { EntryRow, VersionRow } from '../trees/library-rows';
import { changeTerms, repeatCount } from './compare-options';
import { runPlan } from './projects';

const EXTEND = t`Extend to ${ENOUGH_CASES} Cases...`;

/** From the palette, or from skills, versions or baselines selected in a tree or in the Explorer. */
export async function compare(host: Host, { selected }: CommandTarget): Promise<void> {
  const library = await host.library();
  const files = selected.filter((item) => item instanceof vscode.Uri).map(({ fsPath }) => fsPath);
  const rowsOf = (kind: KindName): string[] =>
    selected.flatMap((row) => {
      if (!(row instanceof EntryRow || row instanceof VersionRow) || row.entry.kind !== kind)
        return [];
      return row instanceof VersionRow ? `${row.entry.id}@${row.version}` : row.entry.id;
    });

  const skills = await pickSources(library, 'skill', {
    title: t`Compare skills (1/2)`,
    placeholder: t`Tick the skills to compare. If you tick only one, it is compared with no skill.`,
    ticked: [...files, ...rowsOf('skill')],
  });
  const ticked =
    rowsOf('baseline').length > 0 ? rowsOf('baseline') : await usualBaselines(library, skills);
  const baselines = await pickBaselines(host, library, t`Compare skills (2/2)`, skills, ticked);
  await quoteAndRun(host, library, { skills, baselines, control: setting('control', z.boolean()) });
}

export async function pickBaselines(
  host: Host,
  library: Library,
  title: string,
  skills: string[],
  ticked: string[],
): Promise<string[]> {
  const picked = await pickSources(library, 'baseline', {
    title,
    placeholder: t`Tick the baselines (sets of test cases) to run the skills on`,
    ticked,
    generate: t`$(sparkle) Generate cases...`,
  });
  await settleColumns(
    library,
    picked.filter((one) => one !== GENERATE),
  );
  if (!picked.includes(GENERATE)) return picked;
  const { meta } = await generateAndReview(host, {
    skill: skills.at(-1),
    goal: await askForGoal(),
    count: ENOUGH_CASES,
  });
  return picked.map((reference) => (reference === GENERATE ? meta.id : reference));
}

/** What `choice` and `flags` leave open follows the user's settings. */
export async function quoteAndRun(
  host: Host,
  library: Library,
  choice: Pick<CompareRequest, 'skills' | 'baselines' | 'control'> & Partial<CompareRequest>,
  flags: SettingsLayer = {},
): Promise<void> {
  // What is paid for must be what the user sees, and a skill can span many files.
  await vscode.workspace.saveAll(false);
  const context = { ...contextFromSettings(), flags };
  const request: CompareRequest = {
    ...modeFromSettings(),
    repeats: setting('repeats', repeatCount),
    race: setting('race', z.boolean()),
    judgeSamples: setting('judge.samples', judgeSamples),
    simulated: false,
    ...choice,
  };
  const extend = ({ cases }: ProjectQuote): Promise<void> =>
    growFirstBaseline(host, request, ENOUGH_CASES - cases);
  await runPlan(
    host,
    context,
    ({ signal, skipExec }) =>
      planComparison(context, library, { ...request, ...(skipExec && { skipExec }) }, signal),
    {
      asks: 'always',
      around: askingForColumnOf(request),
      buttons: (quote) => ({
        [t`Change...`]: () => changeTerms(context, library, request, quote),
        [EXTEND]: quote.cases < FEW_CASES ? () => extend(quote) : undefined,
      }),
    },
  );
}
