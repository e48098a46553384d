import { AssayError } from '../../base/errors';
import { printable } from '../../base/text';
import type { CaseEdit, ExportFormat, TestCase } from '../../formats';
import { planCases, screeningInWords } from '../../improve';
import {
  acceptDraft,
  BASELINES,
  editCases,
  exportCases,
  type GenerateRequest,
  indexOfCase,
  noteExport,
  record,
  revise,
} from '../../library';
import { isUsersDoing } from '../../runner';
import { statOf } from '../../system';
import { type BaselineBody, writeText } from '../../workspace';
import { agrees, confirm } from '../consent';
import { runShortJob } from '../jobs/execute';
import { withNotes } from '../layout';
import type { RunOptions } from '../options';
import { type CommandReply, say } from '../output';
import type { LibraryCommands } from './commands';
import { caseTable } from './text';

export async function exportBaseline(
  { library }: LibraryCommands,
  reference: string,
  { format, output, yes }: { format?: ExportFormat; output?: string; yes?: boolean },
): Promise<CommandReply> {
  const { text, warnings } = await exportCases(library, reference, format, output);
  if (!output) {
    warnings.forEach((warning) => say(withNotes('', [warning])));
    return {
      json: { content: text, problems: warnings },
      text: process.stdout.isTTY ? printable(text) : text.replace(/\n$/, ''),
    };
  }
  if (await statOf(output)) await confirm(`Overwrite ${output}?`, yes);
  await writeText(output, text);
  await noteExport(library, reference, output);
  return {
    json: { file: output, problems: warnings },
    text: withNotes(`Wrote ${output}.`, warnings),
  };
}

export async function generate(
  commands: LibraryCommands,
  goal: string | undefined,
  options: RunOptions & GenerateRequest,
): Promise<CommandReply> {
  const { library } = commands;
  const request = { ...options, goal: goal ?? options.goal };
  const { value, stop, cause } = await runShortJob(options, 'baseline_gen', (context, signal) =>
    planCases(context, library, request, signal),
  );
  const { path, cases, screened } = value;
  if (screened) say(screeningInWords(screened, cases.length));
  if (stop && isUsersDoing(stop))
    throw new AssayError(stop.code, stop.message, `${keptDraft(path)} ${stop.nextStep}`.trim());
  // Saving ends the draft, and with it the job.
  const { json, text } = await reviewDraft(commands, value, options.yes);
  return { json: { ...json, screened }, text, error: cause };
}

export const keptDraft = (path: string): string =>
  `The draft is kept for a week. To save it: assay baseline accept ${JSON.stringify(path)}\nTo discard it: assay baseline delete ${JSON.stringify(path)}`;

/** Shows a draft's cases, and saves them if the user agrees. */
export async function reviewDraft(
  commands: LibraryCommands,
  { path, cases }: { path: string; cases: readonly TestCase[] },
  yes: boolean | undefined,
): Promise<CommandReply> {
  if (!yes) {
    say(`${caseTable(cases)}\n\nRead or edit them in full, before you answer, in ${path}`);
    if (!(await agrees('Save these cases?')))
      throw new AssayError('CANCELLED', 'Nothing was saved.', keptDraft(path));
  }
  return accept(commands, path);
}

export async function accept(commands: LibraryCommands, draft: string): Promise<CommandReply> {
  return commands.show((await acceptDraft(commands.library, draft)).meta.id);
}

const BLANK_CASE: TestCase = {
  id: '',
  name: '',
  category: 'standard',
  input: '',
  expected_output: '',
  description: '',
  checks: [],
  files: [],
};

export interface CaseOptions extends Partial<
  Pick<TestCase, 'name' | 'category' | 'input' | 'description'>
> {
  expected?: string;
  assertion?: string[];
}

export async function changeCase(
  commands: LibraryCommands,
  reference: string,
  action: CaseEdit['action'],
  id = '',
  options: CaseOptions,
): Promise<CommandReply> {
  const { library } = commands;
  const entry = await commands.find(reference);
  const { dir, meta } = await record(library, BASELINES, entry);
  if (meta.conflicts && meta.version !== entry.asset?.meta.version)
    say(withNotes('Its file had changed, and was merged first.', meta.conflicts));
  const edit = (body: BaselineBody): CaseEdit => {
    if (action === 'add')
      return { action, testCase: { ...BLANK_CASE, id, ...fieldsOf(options, []) } };
    const index = indexOfCase(body, id);
    return action === 'change'
      ? { action, index, fields: fieldsOf(options, body.cases[index]?.checks ?? []) }
      : { action, index };
  };
  return commands.show(
    (await revise(library, BASELINES, dir, (body) => editCases(body, edit(body)))).meta.id,
  );
}

/** Assertions replace the case's own, and leave its other checks. */
function fieldsOf(
  { name, category, input, description, expected, assertion }: CaseOptions,
  checks: TestCase['checks'],
): Partial<TestCase> {
  const newChecks = assertion && [
    ...assertion.map((text) => ({ type: 'assertion', text })),
    ...checks.filter(({ type }) => type !== 'assertion'),
  ];
  const fields = {
    name,
    category,
    input,
    description,
    expected_output: expected,
    checks: newChecks,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
