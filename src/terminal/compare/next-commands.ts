import { relative } from 'node:path';
import { oneLine } from '../../base/text';
import { type NextStep, type ResultStore, spareCases } from '../../compare';
import { libraryOf } from '../../library';

/** A project's file may come from anywhere, and these lines are meant to be pasted into a shell. */
const asWord = (id: string): string => id.replace(/[^\w-]/g, '');

/** The commands that take an undecided project's next step. */
export async function nextCommands(store: ResultStore, step: NextStep | null): Promise<string[]> {
  if (!step || step.kind === 'accept') return [];
  const { workspace, config } = store.project;
  const root = relative(process.cwd(), workspace.root) || '.';
  const where = root === 'workspace' ? '' : ` --workspace ${oneLine(JSON.stringify(root), 500)}`;
  const extend = (how: string): string =>
    `assay extend ${asWord(config.id).slice(0, 8)} ${how}${where}`;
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
