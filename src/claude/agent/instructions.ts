import { readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { convertPathToPattern } from 'tinyglobby';
import { isRecord, tryJson } from '../../base/values';
import { importedFrom } from '../../formats/instructions/imports';
import {
  isClaudeSetUp,
  isInstructionFile,
  isProjectFile,
  loadedFor,
  scopeOfInstructions,
} from '../../formats/instructions/places';
import { quotedForShell } from '../../formats/shell';
import { commitAll } from '../../system/checkout/checkout';
import { ifPresent, statOf } from '../../system/files';
import { layChanges, type Snapshot, takeSnapshot } from '../../system/snapshot';
import type { AgentSpec } from './spec';

/** A folder that Claude Code is to open as a project, with only the instructions under test in it. */
export interface InstructedFolder {
  /** All that it holds but those, and then those. The control has none. */
  files: Snapshot;
  laid: Snapshot;
  /** What the run's settings must add. */
  settings: object;
  /** Whether Claude has been given them so far. */
  wereLoaded: () => Promise<boolean>;
}

/** In place of --restricted, under which no nested file and no rule with `paths` would load. */
export const AS_A_PROJECT = '--setting-sources=project';

/** With these of the user's, it would load no instructions, or those of other folders. */
export const WITHOUT_SWITCHES = {
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: undefined,
  CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: undefined,
};

const IN_A_PARENT = [
  ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md'],
  ...['.claude/CLAUDE.md', '.claude/AGENTS.md', '.claude/rules/**'],
];

export const opensProject = ({ given, instructionFiles }: AgentSpec): boolean =>
  given?.place !== undefined || instructionFiles !== undefined;

/** `work` has been filled, and holds `found`. It `isCheckout` when it is a copy of a real repository. */
export async function layInstructions(
  spec: AgentSpec,
  { work, found, isCheckout }: { work: string; found: Snapshot; isCheckout: boolean },
): Promise<InstructedFolder> {
  const { given, instructionFiles = [] } = spec;
  const isTakenOut = (path: string): boolean =>
    isInstructionFile(path) || isClaudeSetUp(path) || instructionFiles.includes(path);
  await removeAll(work, isTakenOut);
  const kept = new Map([...found].filter(([path]) => !isTakenOut(path)));
  const files = await asRepository(work, kept);

  const own = filesOf(spec, files, isCheckout);
  await layChanges(work, new Map(), own);
  const [place] = own.keys();
  // An older CLI may not read an AGENTS.md at all.
  const isUncertain =
    place !== undefined &&
    (place.endsWith('AGENTS.md') || loadedFor(place, given?.content ?? '') !== undefined);
  const log = join(dirname(work), 'loaded.jsonl');
  const command = `cat >> ${quotedForShell(log.replaceAll(sep, '/'))}`;
  return {
    files,
    laid: own,
    settings: {
      claudeMdExcludes: parentsOf(work).flatMap((dir) =>
        IN_A_PARENT.map((glob) => `${convertPathToPattern(dir).replace(/\/$/, '')}/${glob}`),
      ),
      // Nothing in the CLI's output says when it loads one.
      ...(isUncertain && {
        hooks: { InstructionsLoaded: [{ hooks: [{ type: 'command', command }] }] },
      }),
    },
    wereLoaded: async () => !isUncertain || (await loadedIn(log)).includes(join(work, place)),
  };
}

/** The instructions themselves come first. */
function filesOf({ given }: AgentSpec, folder: Snapshot, isCheckout: boolean): Snapshot {
  if (given?.place === undefined) return new Map();
  const { place, content, files } = given;
  // Today's package.json could hold what an earlier commit must not know.
  const imports = Object.entries(importedFrom(place, content, files)).filter(
    ([path]) => !isProjectFile(path) || !(isCheckout || folder.has(path)),
  );
  // A frozen project may come from anywhere.
  const all = [[place, Buffer.from(content)] as const, ...imports].filter(
    ([path]) => !isClaudeSetUp(path) && !/(^|\/)(\.git|\.{0,2})\/|\\/i.test(path),
  );
  // Where a case has only a few files, none in the folder that these are for, the case stands for that folder.
  const scope = scopeOfInstructions(place);
  const standsForScope =
    !isCheckout &&
    ![...folder.keys()].some((path) => path.startsWith(scope)) &&
    all.every(([path]) => path.startsWith(scope));
  if (!standsForScope) return new Map(all);
  const moved = all.map(([path, data]) => [path.slice(scope.length), data] as const);
  return new Map(moved.filter(([path]) => !folder.has(path)));
}

/** A link named .claude goes too, since settings may lie behind it. */
async function removeAll(work: string, isTakenOut: (path: string) => boolean): Promise<void> {
  const folders = [''];
  for (const folder of folders) {
    for (const entry of await readdir(join(work, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      const isLinked = entry.isSymbolicLink() && /(^|\/)\.claude(\/rules(\/.*)?)?$/i.test(path);
      if (isLinked || isTakenOut(path)) await rm(join(work, path), { recursive: true });
      else if (entry.isDirectory() && entry.name !== '.git') folders.push(`${path}/`);
    }
  }
}

/** Claude Code takes skills and agents from every folder above, up to the root of a repository. */
async function asRepository(work: string, files: Snapshot): Promise<Snapshot> {
  if (await statOf(join(work, '.git'))) return files;
  await commitAll([], work);
  return (await takeSnapshot(work, files)).files;
}

function parentsOf(path: string): string[] {
  const dir = dirname(path);
  return dir === path ? [] : [dir, ...parentsOf(dir)];
}

async function loadedIn(log: string): Promise<unknown[]> {
  const lines = (await ifPresent(readFile(log, 'utf8')))?.split('\n') ?? [];
  return lines.map(tryJson).map((event) => isRecord(event) && event.file_path);
}
