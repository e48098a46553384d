import { posix } from 'node:path';
import { fieldText, parseSkill } from '../skill';

/** Where Claude Code looks for a project's instructions. The group is the folder that they are for. */
const INSTRUCTIONS =
  /^(.*?\/)??(?:(?:\.claude\/)?(?:CLAUDE|AGENTS)\.md|CLAUDE\.local\.md|\.claude\/rules\/.+\.md)$/;

/** Claude Code acts on these by itself, once it reads a project's instructions. */
const SET_UP_FOLDERS = [
  'agent-memory',
  'agents',
  'commands',
  'output-styles',
  'skills',
  'workflows',
];
const SET_UP = new RegExp(`(^|/)\\.claude/([^/]*\\.json$|(${SET_UP_FOLDERS.join('|')})(/|$))`, 'i');

/** The same places, for git. */
export const PROJECT_SET_UP_GLOBS = [
  ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'],
  ...['*.json', 'rules/**', ...SET_UP_FOLDERS.map((name) => `${name}/**`)].map(
    (glob) => `.claude/${glob}`,
  ),
].map((glob) => `**/${glob}`);

const PROSE = /\.(md|mdx|mdc|markdown|txt|rst)$/i;
const WRITTEN_FOR_PEOPLE =
  /^(README|CONTRIBUTING|CHANGELOG|LICEN[CS]E|CMakeLists|requirements[\w-]*(?=\.txt$))\./i;

/** Whether this is a CLAUDE.md, an AGENTS.md or a rules file, by its path. */
export function isInstructionFile(path: string): boolean {
  return INSTRUCTIONS.test(path.replaceAll('\\', '/')) && !/[/\\]SKILL\.md$/.test(path);
}

/** The folder that such a file is for, with its last slash. Empty for a whole project. */
export const scopeOfInstructions = (place: string): string => INSTRUCTIONS.exec(place)?.[1] ?? '';

/** A project's settings, skills, agents and the like, of which a test must run none. */
export const isClaudeSetUp = (path: string): boolean => SET_UP.test(path);

/** An import such as package.json or README.md is the project's own: it would be there with no instructions too. */
export function isProjectFile(path: string): boolean {
  return !PROSE.test(path) || WRITTEN_FOR_PEOPLE.test(posix.basename(path));
}

/** The files that Claude must work on before Claude Code loads these instructions. Undefined when it loads them at the start. */
export function loadedFor(place: string, content: string): string | undefined {
  const isRule = place.includes('.claude/rules/');
  const paths = isRule ? fieldText(parseSkill(content).value.fields, 'paths') : undefined;
  const scope = scopeOfInstructions(place);
  if (paths && paths !== '**') return scope + paths;
  return scope ? `${scope}**` : undefined;
}
