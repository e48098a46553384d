import { dirname, join, resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { isRecord } from '../base/values';
import { describeIssues, z } from '../base/zod';
import { parseJson } from '../formats/json';
import { parseSkill } from '../formats/skill';
import { readIfText, readTextFile, warningsOrThrow } from '../library/source';
import { statOf } from '../system/files';
import { type Webhook, webhookAt } from '../system/webhook';
import { taskSettings, type TaskSettings } from '../workspace/tasks';

/** A task as the user asks for it. */
export interface TaskRequest extends TaskSettings {
  name?: string | undefined;
  /** The requirement's text. */
  prd: string;
  projectPath: string;
  skill?: string | undefined;
  /** The task file that this came from. */
  file?: string | undefined;
}

const text = z.string().optional();
const taskFile = z.strictObject({
  ...taskSettings.shape,
  $schema: text,
  name: text,
  prd: z.string(),
  projectPath: text,
  skill: text,
  feishuWebhook: text,
  webhook: text,
  webhookSecret: text,
});

/** A requirement is its text, or the path of a file that holds it. */
export async function readRequirement(given: string, from: string): Promise<string> {
  const path = resolve(from, given);
  const isPath = /^\S+\.(md|markdown|txt)$/i.test(given) || (await statOf(path))?.isFile();
  return isPath ? readTextFile(path, t`task`) : given;
}

async function parseTaskFile(file: string): Promise<z.infer<typeof taskFile>> {
  const { value, problems } = parseJson(await readTextFile(file, t`task`));
  warningsOrThrow(file, t`task`, problems);
  // A template leaves blank what it does not use.
  const filled = isRecord(value)
    ? Object.fromEntries(Object.entries(value).filter(([, one]) => one !== '' && one !== null))
    : value;
  const { data, error } = taskFile.safeParse(filled);
  if (error)
    throw new AssayError('INVALID_FILE', t`${file} is not a task: ${describeIssues(error)}.`);
  return data;
}

/** Its paths start from its own folder. */
export async function readTaskFile(path: string): Promise<TaskRequest> {
  const [file, from] = [resolve(path), dirname(resolve(path))];
  const { name, prd, projectPath = '.', skill, ...rest } = await parseTaskFile(file);
  return {
    ...taskSettings.parse(rest),
    name,
    file,
    prd: await readRequirement(prd, from),
    projectPath: resolve(from, projectPath),
    skill: skill && (await statOf(resolve(from, skill))) ? resolve(from, skill) : skill,
  };
}

export async function webhookOfFile(file: string): Promise<Webhook | undefined> {
  const { feishuWebhook, webhook, webhookSecret } = await parseTaskFile(file);
  if (feishuWebhook) return webhookAt(feishuWebhook, webhookSecret, 'feishu');
  return webhook ? webhookAt(webhook, webhookSecret) : undefined;
}

export function nameFor(prd: string): string {
  const [first = ''] = parseSkill(prd).value.body.trim().split('\n');
  return oneLine(first.replace(/^#+/, ''), 60);
}

export function branchFor(name: string): string {
  const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['task'];
  return `assay/${words.slice(0, 6).join('-')}`;
}

/** By a file that marks the kind of project. */
const USUAL: [marker: string, verifyCmd: string, setupCmd?: string][] = [
  ['Cargo.toml', 'cargo test'],
  ['go.mod', 'go test ./...'],
  ['uv.lock', 'uv run pytest', 'uv sync'],
  ['pytest.ini', 'pytest'],
];

/** The commands that such a project usually has, to be offered and never run unasked. */
export async function usualCommands(dir: string): Promise<TaskSettings> {
  const has = async (name: string): Promise<boolean> => Boolean(await statOf(join(dir, name)));
  const manifest = z
    .object({ scripts: z.object({ test: z.string().regex(/^(?!.*no test specified)/) }) })
    .safeParse(parseJson((await readIfText(join(dir, 'package.json'))) ?? '').value);
  if (manifest.success) {
    const tool = (await has('pnpm-lock.yaml')) ? 'pnpm' : (await has('yarn.lock')) ? 'yarn' : 'npm';
    return { setupCmd: `${tool} install`, verifyCmd: `${tool} test` };
  }
  for (const [marker, verifyCmd, setupCmd] of USUAL)
    if (await has(marker)) return { setupCmd, verifyCmd };
  return {};
}
