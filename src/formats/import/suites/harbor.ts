import { posix } from 'node:path';
import { decodeText } from '../../decode';
import { parseSkill } from '../../skill';
import type { Fields } from '../fields';
import type { Notes } from '../notes';
import { preparedBy } from '../surroundings';
import { kept, shellWord, succeeds } from './graders';
import { type CaseFolder, copied, pathsLike, textAt } from './suite';

/** What builds the container, and the skills that the control must not get. */
const NOT_FOR_THE_AGENT =
  /(^|\/)(Dockerfile[^/]*|(docker-)?compose\.ya?ml|\.dockerignore|SKILL\.md)$|(^_?skills|(^|\/)\.(claude|codex|agents|cursor|gemini|opencode))(\/|$)/i;
const CONTAINER_PATH =
  /(?<![\w./$})~-])\/(app|root|workspace|home|data|outputs?|tests|verifier|logs|solution|oracle|opt|mnt|srv)\b/;
const INSTALLS =
  /\b(apt-get|apt|apk|pip3?|npm) +(-\S+ +)*(install|update|add)\b|\buvx?\b|\bcurl\b|reward\.(txt|json)/;
const VERIFIER_SECONDS = 600;
const MAX_DEPTH = 8;

const testsIn = (names: readonly string[]): string | undefined =>
  ['tests', 'verifier'].find((name) => names.includes(name));

/** SkillsBench also has tasks whose task.md holds both the settings and the instruction. */
export const isHarborTask = (names: readonly string[]): boolean =>
  names.includes('task.toml') ||
  (hasInstruction(names) && names.includes('environment') && testsIn(names) !== undefined);

/** A task of several steps has none of its own. */
export const hasInstruction = (names: readonly string[]): boolean =>
  names.includes('instruction.md') || names.includes('task.md');

/** A Harbor or SkillsBench task as a record. Its solution is never looked at. */
export async function readHarborTask(task: CaseFolder, notes: Notes): Promise<Fields> {
  const { folder, dir, id, names } = task;
  const input = names.includes('instruction.md')
    ? await textAt(folder, posix.join(dir, 'instruction.md'), notes)
    : parseSkill(await textAt(folder, posix.join(dir, 'task.md'), notes)).value.body;
  const environment = posix.join(dir, 'environment');
  const dockerfile = await folder.read(`${environment}/Dockerfile`);
  const image = readDockerfile(dockerfile ? decodeText(dockerfile).value : '');
  const files: Fields[] = [];
  for (const { source, target } of dockerfile ? image.copies : [{ source: '.', target: '.' }]) {
    for (const from of await pathsLike(folder, posix.join(environment, source))) {
      const isFolder = (await folder.list(from)).length > 0;
      const path =
        !isFolder && target.endsWith('/') ? posix.join(target, posix.basename(from)) : target;
      const fromWorkdir = posix.relative(image.workdir, posix.resolve(image.workdir, path));
      files.push(...(await visible(task, from, fromWorkdir.replace(/^(\.\.\/?)+/, ''))));
    }
  }
  // The agent has no such folder, so the case waits for a run that can give it one.
  const [named] = CONTAINER_PATH.exec(input) ?? [];
  const commands = [...image.commands, ...(named ? [`test -d ${shellWord(named)}`] : [])];
  if (commands.length > 0)
    notes.warn('these tasks need what their container provides, which becomes their set-up', id);
  return {
    id,
    input: input.trim(),
    files,
    checks: await verifierOf(task, notes),
    ...preparedBy(commands),
  };
}

/** The attachments for what is kept at `from`, split up where that is needed to leave something out. */
async function visible(task: CaseFolder, from: string, path: string, depth = 0): Promise<Fields[]> {
  const environment = posix.join('/', task.dir, 'environment');
  const inEnvironment = posix.relative(environment, posix.join('/', from));
  if (inEnvironment.startsWith('..') || NOT_FOR_THE_AGENT.test(inEnvironment)) return [];
  const names = depth < MAX_DEPTH ? await task.folder.list(from) : [];
  if (names.some((name) => /^SKILL\.md$/i.test(name))) return [];
  if (names.length === 0) return inEnvironment ? [copied(from, path)] : [];
  const files: Fields[] = [];
  for (const name of names)
    files.push(...(await visible(task, posix.join(from, name), posix.join(path, name), depth + 1)));
  return files;
}

interface Image {
  workdir: string;
  copies: { source: string; target: string }[];
  commands: string[];
}

function readDockerfile(text: string): Image {
  const image: Image = { workdir: '/', copies: [], commands: [] };
  const lines = text.replace(/^\s*#.*\n?/gm, '').replace(/\\[ \t]*\r?\n/g, ' ');
  for (const [, verb = '', rest = ''] of lines.matchAll(
    /^[ \t]*(WORKDIR|COPY|ADD|RUN)[ \t]+(.*?<<-?['"]?(\w+)\b[^]*?^\3$|.*)/gm,
  )) {
    const words = (rest.match(/"[^"]*"|[^\s,[\]"]+/g) ?? [])
      .map((word) => word.replaceAll('"', ''))
      .filter((word) => !word.startsWith('--'));
    const last = words.at(-1) ?? '';
    const target = posix.resolve(image.workdir, last);
    if (verb === 'WORKDIR') image.workdir = target;
    else if (verb === 'RUN') image.commands.push(rest.trim());
    else if (!/--from=|<</.test(rest)) {
      const isFolder = /(^\.|\/\.?)$/.test(last) || words.length > 2;
      for (const source of words.slice(0, -1))
        image.copies.push({ source, target: isFolder ? `${target}/` : target });
    }
  }
  return image;
}

/** Harbor reads a reward from a file, so a verifier that writes one exits with 0 whatever it finds. */
async function verifierOf({ folder, dir, id, names }: CaseFolder, notes: Notes): Promise<Fields[]> {
  const tests = testsIn(names) ?? 'tests';
  const from = posix.join(dir, tests);
  const scripts = (await folder.list(from)).filter((name) => /\.(sh|py|[cm]?js)$/.test(name));
  if (!scripts.includes('test.sh')) {
    notes.unrun('these tasks have no test.sh, so nothing verifies them', id);
    return [];
  }
  const check = {
    ...succeeds(`bash ${tests}/test.sh`, VERIFIER_SECONDS),
    text: "Passes the task's tests",
    files: [copied(from, tests)],
  };
  for (const name of scripts) {
    const text = decodeText((await folder.read(posix.join(from, name))) ?? Buffer.alloc(0)).value;
    if (CONTAINER_PATH.test(text) || INSTALLS.test(text))
      return kept(check, "they work only in their task's container");
  }
  return [check];
}
