import { posix } from 'node:path';
import { isRecord } from '../../../base/values';
import { type Fields, fieldsOf, listFrom, otherKeys, textOf } from '../fields';
import type { Notes } from '../notes';
import { preparedBy } from '../surroundings';
import { shellWord } from './graders';
import { type CaseFolder, copied, dataAt, textAt } from './suite';

/** Folders that the agent starts with, and where it finds each. */
const INPUTS = { fixture: '.', fixtures: '.', resources: 'resources', inputs: 'inputs' };

export const isTesslScenario = (names: readonly string[]): boolean =>
  names.includes('task.md') && names.includes('criteria.json');

/** A Tessl scenario as a record: task.md, scored by the weighted checklist in criteria.json. */
export async function readTesslScenario(
  { folder, dir, id, names }: CaseFolder,
  notes: Notes,
): Promise<Fields> {
  const at = (name: string): string => posix.join(dir, name);
  const criteria = await dataAt(folder, at('criteria.json'), notes);
  const top: Fields = isRecord(criteria) ? fieldsOf(criteria) : { checklist: criteria };
  const { checklist, criteria: items = checklist, context, ...rest } = top;
  notes.unused(otherKeys(rest, ['type', 'name', 'total']));
  const scenario = names.includes('scenario.json')
    ? fieldsOf(await dataAt(folder, at('scenario.json'), notes))
    : {};
  const { files, commands } = startOf(scenario, names, at, notes);
  const task = readTask((await textAt(folder, at('task.md'), notes)).replace(/\r\n?/g, '\n'));
  if (task.hasScene && files.length === 0)
    notes.warn('these cases describe a set-up only in words, so their folder starts empty', id);
  const brief = names.includes('answers.md') && (await textAt(folder, at('answers.md'), notes));
  return {
    id,
    description: context ?? scenario.description,
    input: task.prompts,
    expected_output: task.expected,
    checks: listFrom(items).map((item) => (isRecord(item) ? toCheck(fieldsOf(item)) : item)),
    files,
    ...preparedBy(commands),
    ...(brief && { user: { brief: brief.trim() } }),
  };
}

function toCheck({
  name,
  id = name,
  description = id,
  max_score,
  weight = max_score,
}: Fields): Fields {
  return { type: 'assertion', name: id, text: description, weight };
}

/** Some authors keep the prompt under a heading, beside what they expect. The model must see only the prompt. */
function readTask(text: string): { prompts: string[]; expected: string; hasScene: boolean } {
  const sections = text.split(/^(?=## )/m);
  const isPrompt = (section: string): boolean => /^## User prompt\b/i.test(section);
  if (!sections.some(isPrompt)) return { prompts: [text.trim()], expected: '', hasScene: false };
  return {
    prompts: sections.filter(isPrompt).map((section) => {
      const body = section.replace(/^.*/, '').trim();
      // A remark in brackets may follow the quoted prompt.
      return /^(["`])((?:(?!\1)[^])+|[^]+)\1(?:\s*\n\([^]*\))?$/.exec(body)?.[2] ?? body;
    }),
    expected: sections
      .filter((section) => !isPrompt(section))
      .join('')
      .trim(),
    hasScene: sections.some((section) => /^## Setup\b/i.test(section)),
  };
}

function startOf(
  { fixture, fixtures, include, setup, ...rest }: Fields,
  names: readonly string[],
  at: (name: string) => string,
  notes: Notes,
): { files: Fields[]; commands: string[] } {
  notes.unused(otherKeys(rest, ['description', 'type']).map((key) => `scenario.json/${key}`));
  const sources = [
    ...listFrom(fixture),
    ...Object.values(isRecord(fixtures) ? fixtures : listFrom(fixtures)),
  ].map(fieldsOf);
  const scripts = listFrom(setup ?? names.find((name) => name === 'setup.sh')).map(textOf);
  const usual = Object.entries(INPUTS).filter(
    ([name]) => names.includes(name) && !(sources.length > 0 && name.startsWith('fixture')),
  );
  const files = [
    ...usual.map(([name, path]) => copied(at(name), path)),
    ...[...listFrom(include).map(textOf), ...scripts].map((path) => copied(at(path), path)),
    ...sources
      .filter(({ path }) => path)
      .map(({ path, install_path = '.' }) => copied(at(textOf(path)), textOf(install_path))),
  ];
  const clones = sources
    .filter(({ repo_url }) => repo_url)
    .map(
      ({ repo_url, ref = 'HEAD', install_path = '.' }) =>
        `git clone -q ${shellWord(repo_url)} ${shellWord(install_path)} && git -C ${shellWord(install_path)} checkout -q ${shellWord(ref)}`,
    );
  return {
    files: [...new Map(files.map((file) => [file.from, file])).values()],
    commands: [...clones, ...scripts.map((script) => `bash ${shellWord(script)}`)],
  };
}
