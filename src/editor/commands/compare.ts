import * as vscode from 'vscode';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import { earlierStates } from '../../compare/edit-check';
import { ENOUGH_CASES, FEW_CASES } from '../../compare/notes';
import { type CompareRequest, planComparison } from '../../compare/plan';
import { usualBaselines } from '../../compare/usual-baselines';
import { judgeSamples } from '../../grading/samples';
import type { KindName } from '../../library/catalogue';
import type { Library } from '../../library/library';
import type { Host } from '../host';
import { labFromSettings, modeFromSettings, setting } from '../settings';
import { EntryRow, VersionRow } from '../trees/library-rows';
import { askForGoal, generateAndReview } from './baselines';
import { askingForColumnOf, settleColumns } from './columns';
import { changeTerms, repeatCount, type Terms } from './compare-options';
import { entriesFor, saveEdits, type Target } from './pick-entries';
import { pickSources } from './pick-sources';
import { answered } from './progress';
import { runPlan } from './projects';
import type { Quote } from '../../compare/quote';

const GENERATE = {
  label: t`$(sparkle) Generate cases...`,
  alwaysShow: true,
  reference: 'generate',
};
const EXTEND = t`Extend to ${ENOUGH_CASES} Cases...`;

/** From the palette, or from skills, versions or baselines selected in a tree or in the Explorer. */
export async function compare(host: Host, { selected }: Target): Promise<void> {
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
    placeholder: t`Tick the skills to compare. One alone is compared with no skill.`,
    ticked: [...files, ...rowsOf('skill')],
  });
  const ticked =
    rowsOf('baseline').length > 0 ? rowsOf('baseline') : await usualBaselines(library, skills);
  const baselines = await pickBaselines(host, library, t`Compare skills (2/2)`, skills, ticked);
  await quoteAndRun(host, library, { skills, baselines, control: setting('control', z.boolean()) });
}

/** "Did my edit help?": a file against its earlier self, on its usual cases. */
export async function checkEdit(host: Host, target: Target): Promise<void> {
  const library = await host.library();
  const active = vscode.window.activeTextEditor?.document.uri;
  const uri =
    target.clicked instanceof vscode.Uri
      ? target.clicked
      : !target.clicked && active?.path.endsWith('.md') && active.scheme === 'file' && active;
  const file = uri
    ? uri.fsPath
    : (
        await entriesFor(host, target, {
          title: t`Did my edit help?`,
          kind: 'skill',
          fits: (one) => !!one.file,
          none: t`No skill is linked to a file of yours. Open the SKILL.md that you edited first.`,
        })
      )[0].file;
  if (!file)
    throw new AssayError(
      'BAD_USAGE',
      t`This skill is not linked to a file of yours.`,
      t`Select two of its versions to compare them.`,
    );
  await saveEdits(file);

  const skills = [await pickEarlier(library, file), file];
  const usual = await usualBaselines(library, [file]);
  const baselines =
    usual.length > 0 ? usual : await pickBaselines(host, library, t`Did my edit help?`, [file], []);
  // The question is old against new, so the control would only add to the bill.
  await quoteAndRun(host, library, { skills, baselines, control: false });
}

async function pickEarlier(library: Library, file: string): Promise<string> {
  const states = await earlierStates(library, file);
  const placeHolder =
    states.length > 0
      ? t`Compare it with`
      : t`It has not changed since it was last used or committed`;
  const choices = [...states, { label: t`Another git revision...`, reference: '' }];
  const { reference } = await answered(
    vscode.window.showQuickPick(choices, { title: t`Did my edit help?`, placeHolder }),
  );
  return (
    reference ||
    `${file}@git:${await answered(vscode.window.showInputBox({ title: t`A branch, tag or commit`, value: 'HEAD~1' }))}`
  );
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
    placeholder: t`Tick the baselines whose cases they will answer`,
    ticked,
    extra: GENERATE,
  });
  await settleColumns(
    library,
    picked.filter((one) => one !== GENERATE.reference),
  );
  if (!picked.includes(GENERATE.reference)) return picked;
  const { meta } = await generateAndReview(host, {
    skill: skills.at(-1),
    goal: await askForGoal(),
    count: ENOUGH_CASES,
  });
  return picked.map((reference) => (reference === GENERATE.reference ? meta.id : reference));
}

async function quoteAndRun(
  host: Host,
  library: Library,
  choice: Pick<CompareRequest, 'skills' | 'baselines' | 'control'>,
): Promise<void> {
  // What is paid for must be what the user sees, and a skill can span many files.
  await vscode.workspace.saveAll(false);
  const terms: Terms = {
    lab: labFromSettings(),
    request: {
      ...choice,
      ...modeFromSettings(),
      repeats: setting('repeats', repeatCount),
      race: setting('race', z.boolean()),
      judgeSamples: setting('judge.samples', judgeSamples),
      simulated: false,
    },
  };
  const { lab, request } = terms;
  const extend = async ({ cases }: Quote): Promise<void> => {
    const [first, ...others] = request.baselines;
    const more = { extend: first, inputColumn: request.inputColumn, count: ENOUGH_CASES - cases };
    request.baselines = [(await generateAndReview(host, more)).meta.id, ...others];
  };
  await runPlan(
    host,
    lab,
    ({ signal, skipExec }) =>
      planComparison(lab, library, { ...request, ...(skipExec && { skipExec }) }, signal),
    {
      asks: 'always',
      around: askingForColumnOf(request),
      buttons: (quote) => ({
        [t`Change...`]: () => changeTerms(terms, quote, library),
        [EXTEND]: quote.cases < FEW_CASES ? () => extend(quote) : undefined,
      }),
    },
  );
}
