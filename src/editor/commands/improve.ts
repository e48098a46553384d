import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { z } from '../../base/zod';
import { Ledger } from '../../compare/ledger';
import { planAnalysis } from '../../improve/analysis/analyse';
import { problemsOf } from '../../improve/drafts/files';
import { planRecomposition } from '../../improve/drafts/recompose';
import { trim } from '../../improve/drafts/trim';
import { exportSkill as exportTo, slugOf } from '../../improve/export-skill';
import { sourceIn, sourcesOf, textHash } from '../../improve/sources';
import { findEntry } from '../../library/catalogue';
import { safeName } from '../../workspace/names';
import { isReadOnly, openProject, type Project } from '../../workspace/project';
import { draftText } from '../../workspace/skill-drafts';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { notify } from '../messages';
import { labFromSettings, withHome } from '../settings';
import { showText } from '../show-text';
import { VersionRow } from '../trees/library-rows';
import { entriesFor, type Target } from './pick-entries';
import { answered } from './progress';
import { projectDir } from './projects';
import { runErrand } from '../jobs/perform';
import { kindOf } from '../../compare/kinds';

async function comparisonFor(host: Host, { clicked }: Target): Promise<Ledger> {
  const fits = ({ config }: Project): boolean =>
    !isReadOnly(config) && kindOf(config).comparesSkills;
  const dir = await projectDir(
    host,
    clicked,
    fits,
    t`There are no comparisons yet. Compare some skills first.`,
  );
  return Ledger.load(await openProject(dir));
}

export async function analyze(host: Host, target: Target): Promise<void> {
  const ledger = await comparisonFor(host, target);
  host.dashboards.show(ledger.project.dir, 'analysis');
  const { stop } = await runErrand(host, labFromSettings(), (lab, signal) =>
    planAnalysis(lab, ledger, signal),
  );
  host.dashboards.reload(ledger.project.dir);
  if (stop) throw stop;
}

export async function chooseToRecompose(host: Host, target: Target): Promise<void> {
  host.dashboards.show((await comparisonFor(host, target)).project.dir, 'recompose');
}

export async function recompose(host: Host, target: Target): Promise<void> {
  const ledger = await comparisonFor(host, target);
  const { value: draft } = await runErrand(host, labFromSettings(), (lab, signal) =>
    planRecomposition(lab, ledger, {}, signal),
  );
  await showReview(draft);
  const [problem, ...others] = await problemsOf(draft, await draftText(draft));
  if (problem) {
    const more = others.length > 0 ? t` (and ${plural(others.length, 'other problem')})` : '';
    notify('warning', problem + more, [t`Show`, 'workbench.actions.view.problems']);
  }
}

export async function trimParts(_: Host, { clicked }: Target): Promise<void> {
  const { dir, parts } = z.object({ dir: z.string(), parts: z.array(z.int()) }).parse(clicked);
  await showReview(await trim(await Ledger.load(await openProject(dir)), parts));
}

const passage = z.object({
  dir: z.string(),
  variant: z.string().optional(),
  lines: z.tuple([z.int(), z.int()]),
});

/** In the user's own file while that is still the text that was run, and otherwise in the project's copy. */
export async function showPassage(host: Host, { clicked }: Target): Promise<void> {
  const {
    dir,
    variant,
    lines: [first, last],
  } = passage.parse(clicked);
  const { meta, content } = sourceIn(await sourcesOf(await openProject(dir)), variant);
  const library = await host.library();
  const entry = await findEntry(library, 'skill', meta.id).catch(() => undefined);
  const own = entry?.file ? await vscode.workspace.openTextDocument(entry.file) : undefined;
  const options = {
    selection: new vscode.Range(first - 1, 0, last - 1, content.length),
    viewColumn: vscode.ViewColumn.Beside,
  };
  if (own && textHash(own.getText()) === textHash(content))
    await vscode.window.showTextDocument(own, options);
  else await showText(`${safeName(meta.name)} ${safeName(meta.version)}.md`, content, options);
}

export async function exportSkill(host: Host, target: Target): Promise<void> {
  const library = await host.library();
  const { clicked } = target;
  const [{ id, name }] =
    typeof clicked === 'string'
      ? [await findEntry(library, 'skill', clicked)]
      : await entriesFor(host, target, { title: t`Export`, kind: 'skill' });
  const formats = [
    {
      label: t`A skill folder`,
      description: t`SKILL.md and its files`,
      format: 'skill',
      ending: '',
    },
    { label: t`An agent file`, description: t`one Markdown file`, format: 'agent', ending: '.md' },
  ] as const;
  const { format, ending } = await answered(
    vscode.window.showQuickPick(formats, { title: t`Export as` }),
  );
  const place = await answered(
    vscode.window.showInputBox({
      title: t`Export to`,
      prompt: t`From the open folder, or a full path.`,
      value: `.claude/${format}s/${slugOf(name)}${ending}`,
    }),
  );
  const reference = clicked instanceof VersionRow ? `${id}@${clicked.version}` : id;
  const { file, warnings } = await exportTo(
    library,
    reference,
    format,
    resolve(library.folder, withHome(place)),
  );
  notify(
    warnings.length > 0 ? 'warning' : 'info',
    `${[t`Exported ${name}`, ...warnings].join('; ')}.`,
    [t`Open`, 'vscode.open', vscode.Uri.file(file)],
  );
}
