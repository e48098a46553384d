import { basename, dirname, join, relative } from 'node:path';
import pMap, { pMapSkip } from 'p-map';
import PQueue from 'p-queue';
import * as vscode from 'vscode';
import { messageOf } from '../../base/errors';
import {
  catalogue,
  foldersAbove,
  isOwnWork,
  isSkillFile,
  keepStates,
  type Library,
  type LibraryEntry,
  settleMoves,
  SKILLS,
  unkept,
} from '../../library';
import { isInside } from '../../system';
import { oneAtATime, throttled } from '../throttle';
import { tellMissing } from './missing';

/** On Linux, a folder that arrives with its files may be the only event. */
const NEWCOMERS =
  '**/{SKILL.md,skill.md,CLAUDE.md,AGENTS.md,.claude/rules,.claude/rules/**/*.md,skills,skills/*,plugins,plugins/*,agents/*.md,.claude/commands/*.md,*eval.yaml,*evals.json,*cases.json,*cases.csv}';
const PERSONAL_FOLDERS = ['skills', 'agents', 'commands'];
/** Beyond these, a skill's first state is kept when it is opened. */
const MOST_KEPT_UNASKED = 300;
/** Auto Save writes every second, and a pause in the typing makes one state of them. */
const PAUSE_MS = 10_000;

interface WatcherHome {
  root: string;
  claudeHome: string;
  log: vscode.LogOutputChannel;
  onDidChangeFiles: vscode.Event<void>;
  library: () => Promise<Library>;
  refresh: () => void;
}

/** Watches the user's skills and cases: keeps each saved state, follows renames, and notices losses. */
export class LibraryWatcher implements vscode.Disposable {
  /** States are kept in the order in which they were read. */
  private readonly queue = new PQueue({ concurrency: 1 });
  private skills: LibraryEntry[] = [];
  /** Each skill's file, by that file and by the folder that is its own. */
  private owners = new Map<string, string>();
  /** The linked files, and the folders whose renaming or deletion would move one. */
  private paths = new Set<string>();
  private readonly touched = new Set<string>();
  private readonly typing = new Map<string, NodeJS.Timeout>();
  private readonly asked = new Set<string>();
  private readonly listeners: vscode.Disposable;

  constructor(private readonly host: WatcherHome) {
    const look = throttled(
      oneAtATime(() => this.inTurn(() => this.look())),
      1000,
    );
    const { workspace, window } = vscode;
    const keepOpened = ({ uri }: vscode.TextDocument): void => {
      const file = this.skillAt(uri);
      if (file === uri.fsPath) void this.keep([file]);
    };
    this.listeners = vscode.Disposable.from(
      look,
      host.onDidChangeFiles(look),
      watch(NEWCOMERS, host.refresh),
      watch('**/*', (uri) => this.notice(uri)),
      ...PERSONAL_FOLDERS.map((name) =>
        watch(new vscode.RelativePattern(join(host.claudeHome, name), '**'), (uri) => {
          this.notice(uri);
          if (uri.path.endsWith('.md')) host.refresh();
        }),
      ),
      workspace.onDidOpenTextDocument(keepOpened),
      workspace.onWillSaveTextDocument((event) => this.beforeSave(event)),
      workspace.onDidSaveTextDocument(({ uri }) => {
        const file = this.skillAt(uri);
        if (file && !this.typing.has(file)) void this.keep([file]);
      }),
      workspace.onDidRenameFiles(({ files }) => this.followRenames(files)),
      // Not every file system reports its changes.
      window.onDidChangeWindowState(({ focused }) => focused && look()),
    );
    workspace.textDocuments.forEach(keepOpened);
  }

  /** Resolves once every state that was saved so far can be read. */
  settled(): Promise<void> {
    return this.keep([]);
  }

  private skillAt({ scheme, fsPath }: vscode.Uri): string | undefined {
    if (scheme !== 'file' || isInside(this.host.root, fsPath)) return undefined;
    if (basename(fsPath) === 'SKILL.md') return fsPath;
    return [fsPath, ...foldersAbove(fsPath)].map((path) => this.owners.get(path)).find(Boolean);
  }

  private notice(uri: vscode.Uri): void {
    if (/[/\\](\.git|node_modules)[/\\]/.test(uri.fsPath)) return;
    const file = this.skillAt(uri);
    if (file) this.touched.add(file);
    if (file ?? this.paths.has(uri.fsPath)) this.host.refresh();
  }

  private beforeSave(event: vscode.TextDocumentWillSaveEvent): void {
    const file = this.skillAt(event.document.uri);
    if (!file) return;
    const timer = this.typing.get(file);
    clearTimeout(timer);
    this.typing.delete(file);
    if (!timer) {
      const before = read([file]);
      event.waitUntil(before);
      void this.inTurn(() => this.store(before));
    }
    if (event.reason !== vscode.TextDocumentSaveReason.AfterDelay) return;
    const afterPause = (): void => {
      this.typing.delete(file);
      void this.keep([file]);
    };
    this.typing.set(file, setTimeout(afterPause, PAUSE_MS));
  }

  /** A rename in the Explorer leaves no doubt, however much the text has changed. */
  private followRenames(renames: vscode.FileRenameEvent['files']): void {
    const moved = this.skills.flatMap((entry) => {
      const { file } = entry;
      const rename = file && renames.find(({ oldUri }) => isInside(oldUri.fsPath, file));
      return rename
        ? { ...entry, file: join(rename.newUri.fsPath, relative(rename.oldUri.fsPath, file)) }
        : [];
    });
    if (moved.length === 0 || !vscode.workspace.isTrusted) return;
    void this.inTurn(async () => settleMoves(await this.host.library(), moved)).then(
      this.host.refresh,
    );
  }

  private async look(): Promise<void> {
    const library = await this.host.library();
    const { entries: skills } = await catalogue(library, 'skill');
    const { entries: baselines } = await catalogue(library, 'baseline');
    const files = skills.flatMap(({ file, isInstalled }) => (file && !isInstalled ? file : []));
    this.skills = skills;
    this.owners = new Map(
      files.flatMap((file) =>
        (isSkillFile(basename(file)) ? [file, dirname(file)] : [file]).map(
          (path) => [path, file] as const,
        ),
      ),
    );
    this.paths = new Set(
      [...skills, ...baselines].flatMap(({ missing, file = missing }) =>
        file ? [file, ...foldersAbove(file)] : [],
      ),
    );

    if (vscode.workspace.isTrusted) {
      await settleMoves(library, skills);
      for (const entry of skills.filter(({ candidates, archived }) => candidates?.[0] && !archived))
        if (this.asked.size < this.asked.add(entry.id).size) tellMissing(entry);
    }

    const own = skills.filter(isOwnWork).flatMap(({ file }) => file ?? []);
    const due = new Set([
      ...(await unkept(library, own.slice(0, MOST_KEPT_UNASKED))),
      ...files.filter((file) => this.touched.delete(file)),
    ]);
    await this.store(read([...due].filter((file) => !this.typing.has(file))));
  }

  private keep(files: string[]): Promise<void> {
    const states = read(files);
    return this.inTurn(() => this.store(states));
  }

  private async store(states: ReturnType<typeof read>): Promise<void> {
    if (await keepStates(await this.host.library(), await states)) this.host.refresh();
  }

  /** Nobody asked for this work, so its failures go to the log. */
  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.queue.add(work).catch((error: unknown) => this.host.log.warn(messageOf(error)));
  }

  dispose(): void {
    this.queue.clear();
    this.typing.forEach((timer) => clearTimeout(timer));
    this.listeners.dispose();
  }
}

/** A skill that cannot be read says so when it is used. */
function read(files: string[]): Promise<Parameters<typeof keepStates>[1]> {
  const readOne = (file: string): ReturnType<typeof SKILLS.readPath> =>
    SKILLS.readPath(file, { lenient: true });
  return pMap(files, (file) => readOne(file).catch((): typeof pMapSkip => pMapSkip), {
    concurrency: 4,
  });
}

function watch(
  pattern: vscode.GlobPattern,
  listener: (uri: vscode.Uri) => void,
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  for (const listen of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete])
    listen(listener);
  return watcher;
}
