import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { plural } from '../../base/text';
import { z } from '../../base/zod';
import { kindOf, type ResultStore } from '../../compare';
import {
  exportSkill as exportTo,
  planAnalysis,
  planRecomposition,
  problemsOf,
  slugOf,
  sourceIn,
  sourcesOf,
  textHash,
  trim,
} from '../../improve';
import { findEntry } from '../../library';
import { draftText, isReadOnly, openProject, type Project, safeName } from '../../workspace';
import { loadStore, projectDir } from '../compare/projects';
import { askForText, askToPick } from '../dialogs';
import { showReview } from '../drafts/review';
import type { Host } from '../host';
import { runShortJob } from '../jobs/perform';
import { type CommandTarget, entriesFor } from '../library/pick-entries';
import { notify, notifyExported } from '../messages';
import { withHome } from '../start/places';
import { showText } from '../show-text';
import { VersionRow } from '../trees/library-rows';

export async function comparisonFor(host: Host, target: CommandTarget): Promise<ResultStore> {
  const fits = ({ config }: Project): boolean =>
    !isReadOnly(config) && kindOf(config).comparesSkills;
  const none = t`There are no comparisons yet. Compare some skills first.`;
  return loadStore(await projectDir(host, target, fits, none));
}

export async function analyze(host: Host, target: CommandTarget): Promise<void> {
  const store = await comparisonFor(host, target);
  host.dashboards.show(store.project.dir, 'analysis');
  const { stop } = await runShortJob(host, (context, signal) =>
    planAnalysis(context, store, signal),
  );
  host.dashboards.reload(store.project.dir);
  if (stop) throw stop;
}

export async function chooseToRecompose(host: Host, target: CommandTarget): Promise<void> {
  host.dashboards.show((await comparisonFor(host, target)).project.dir, 'recompose');
}

export async function recompose(host: Host, target: CommandTarget): Promise<void> {
  const store = await comparisonFor(host, target);
  const { value: draft } = await runShortJob(host, (context, signal) =>
    planRecomposition(context, store, {}, signal),
  );
  await showReview(draft);
  const [problem, ...others] = await problemsOf(draft, await draftText(draft));
  if (problem) {
    const more = others.length > 0 ? t` (and ${plural(others.length, 'other problem')})` : '';
    notify('warning', problem + more, [t`Show`, 'workbench.actions.view.problems']);
  }
}

export async function trimParts(_: Host, { clicked }: CommandTarget): Promise<void> {
  const { dir, parts } = z.object({ dir: z.string(), parts: z.array(z.int()) }).parse(clicked);
  await showReview(await trim(await loadStore(dir), parts));
}

const passage = z.object({
  dir: z.string(),
  variant: z.string().optional(),
  lines: z.tuple([z.int(), z.int()]),
});

/** In the user's own file while that is still the text that was run, and otherwise in the project's copy. */
export async function showPassage(host: Host, { clicked }: CommandTarget): Promise<void> {
  const { dir, variant, lines } = passage.parse(clicked);
  const [first, last] = lines;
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

export async function exportSkill(host: Host, target: CommandTarget): Promise<void> {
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
  const { format, ending } = await askToPick(formats, { title: t`Export as` });
  const place = await askForText({
    title: t`Export to`,
    prompt: t`From the open folder, or a full path.`,
    value: `.claude/${format}s/${slugOf(name)}${ending}`,
  });
  const reference = clicked instanceof VersionRow ? `${id}@${clicked.version}` : id;
  const { file, warnings } = await exportTo(
    library,
    reference,
    format,
    resolve(library.folder, withHome(place)),
  );
  notifyExported(name, warnings, vscode.Uri.file(file));
}
