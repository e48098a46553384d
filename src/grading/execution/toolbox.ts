import { type ExecutableCheck, isCommand } from '../../formats/checks/kinds';
import { commandsIn } from '../../formats/shell';
import { type SandboxResult, setupFailed } from '../../system/sandbox/command';
import { MB } from '../../system/sandbox/confinement';
import { findProgram, ownNode, type Program } from '../../system/sandbox/programs';
import type { Sandbox } from '../../system/sandbox/sandbox';
import { interpreterOf } from './script';

const INTERPRETERS = ['python3', 'python', 'node'];
/** After `python -m`, any other name may be one of the case's own files. */
const PYTHON_TOOLS = /^(pytest|mypy|ruff|flake8|pylint|pyflakes|black|coverage|nose2)$/;
const PRINT_RESERVED = String.raw`/VmData:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status'))[1]`;
/** Node can crash without a word when it is refused memory, so the sampling must see it first. */
const NODE_MARGIN = 192 * MB;

/** The programs that checks need. Each is looked for once. */
export class Toolbox {
  private readonly found = new Map<string, Promise<Program | undefined>>();
  private readonly tried = new Map<string, Promise<SandboxResult>>();

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly sandbox: Sandbox,
  ) {}

  /** Before consent, a Python that may belong to the opened folder is not asked for its modules. */
  async missing(check: ExecutableCheck, consented: boolean): Promise<string | undefined> {
    for (const [name = '', flag, tool = ''] of commandsOf(check)) {
      const program = await this.find(name);
      if (!program) return name;
      const isTool = name.startsWith('python') && flag === '-m' && PYTHON_TOOLS.test(tool);
      if (!isTool || !(consented || program.installed)) continue;
      const look = `import importlib.util as u, sys; sys.exit(0 if u.find_spec('${tool}') else 3)`;
      const result = await this.attempt(program, ['-c', look]).catch(() => undefined);
      if (result?.code === 3) return tool;
    }
    return undefined;
  }

  /** What a check can call. A command always has the interpreters, since its scripts may use them. */
  async programsFor(check: ExecutableCheck): Promise<Map<string, Program>> {
    const named = commandsOf(check).map(([name = '']) => name);
    const programs = new Map<string, Program>();
    for (const name of isCommand(check) ? [...INTERPRETERS, ...named] : named) {
      const program = await this.find(name);
      if (program) programs.set(name, program);
    }
    // A harness shows by itself that its interpreter started. A command's exit code does not.
    for (const [name, program] of isCommand(check) ? programs : []) {
      if (!INTERPRETERS.includes(name) || !named.includes(name)) continue;
      const { code, stderr } = await this.attempt(program, [name === 'node' ? '-e' : '-c', '0']);
      if (code !== 0) throw setupFailed(`${name} does not work in the sandbox. ${stderr}`);
    }
    return programs;
  }

  /** Linux counts what Node only reserves: from 50 MB to over 500 MB at the start, by version. */
  async spareBytes(programs: ReadonlyMap<string, Program>): Promise<number> {
    const node = programs.get('node');
    if (!node || process.platform !== 'linux') return 0;
    const { stdout } = await this.attempt(node, ['-p', PRINT_RESERVED]);
    return (Number(stdout) || 0) * 1024 + NODE_MARGIN;
  }

  private find(name: string): Promise<Program | undefined> {
    const found = this.found.get(name) ?? this.search(name);
    this.found.set(name, found);
    return found;
  }

  private async search(name: string): Promise<Program | undefined> {
    if (name === 'python') return this.find('python3');
    const program = await findProgram(name, this.env).catch(() => undefined);
    if (name === 'python3')
      return program ?? findProgram('python', this.env).catch(() => undefined);
    return name === 'node' ? (program ?? ownNode(this.env)) : program;
  }

  private attempt(program: Program, args: string[]): Promise<SandboxResult> {
    const argv = [program.path, ...args];
    const key = argv.join(' ');
    const job = { argv, files: new Map(), programs: new Map([['program', program]]) };
    const result =
      this.tried.get(key) ??
      this.sandbox.run({ ...job, timeoutMs: 30_000, memoryBytes: 4096 * MB });
    this.tried.set(key, result);
    // A fault may pass, so it is not remembered.
    result.catch(() => this.tried.delete(key));
    return result;
  }
}

function commandsOf(check: ExecutableCheck): string[][] {
  if (check.type === 'script') return [[interpreterOf(check)]];
  if (!isCommand(check)) return [[check.type === 'python_tests' ? 'python3' : 'node']];
  const scripts = check.files.filter(
    ({ path }) => path.endsWith('.sh') && check.command.includes(path),
  );
  return [check.command, ...scripts.map(({ content }) => content)].flatMap(commandsIn);
}
