// What must reach no workspace file, log or report. A secret is remembered once any CLI has had it.
import { isRecord, tryJson } from './values';

const SECRET = '[secret]';
const HIDDEN = '[hidden]';

export const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|HEADERS|WEBHOOK/i;
const LOGIN_VARIABLE = /^(ANTHROPIC|CLAUDE_CODE|AWS)_\w*(KEY|TOKEN|TOKEN_BEDROCK)$/;
/** Of a header, a flag or a setting. */
const CREDENTIAL_NAME = /auth|key|token|secret|passw|cookie|credential|signature/i;
const HARMLESS_FLAG =
  /^--(max-[\w-]+|[\w-]*(model|file|dir|tools)|betas|effort|agent|permission-mode|setting-sources)$/i;
/** The fields of a stored file that can quote a gateway. */
const ERROR_FIELD = /^(\w*error|message|judge_raw)$/;

/** Keys and tokens. They are long enough to be taken out of any text, even an answer. */
const credentials = new Set<string>();
/** Any other value of a header or an argument. It may be a plain word, so only errors lose it. */
const suspects = new Set<string>();

/** Remembers the secrets in a CLI's variables and extra arguments. */
export function noteSecrets(env: NodeJS.ProcessEnv, args: readonly string[] = []): void {
  for (const [name, value = ''] of Object.entries(env))
    if (LOGIN_VARIABLE.test(name) || name === 'ANTHROPIC_CUSTOM_HEADERS') note(name, value);
  for (const { flag, value } of valuesIn(args))
    if (!isHarmless(flag, value)) note(flag, tryJson(value) ?? value);
}

function note(name: string, value: unknown): void {
  if (Array.isArray(value)) for (const one of value) note(name, one);
  else if (isRecord(value)) for (const [key, one] of Object.entries(value)) note(key, one);
  else if (typeof value !== 'string') return;
  else if (/headers?$/i.test(name))
    for (const [, header = '', text] of value.matchAll(/^([^:\n]+):(.*)$/gm)) note(header, text);
  else {
    const bare = value.trim().replace(/^(Bearer|Basic|Token) +/i, '');
    if (bare.length >= 8) suspects.add(bare);
    if (bare.length >= 12 && isCredential(name, bare)) credentials.add(bare);
  }
}

/** A local gateway's key is often a phrase such as "no-key-required", which an answer may rightly hold. */
function isCredential(name: string, value: string): boolean {
  if (LOGIN_VARIABLE.test(name)) return /\d/.test(value);
  const isRandom = value.split(/[\W_]/).some((run) => /^(?=.*\d)(?=.*[a-z]).{8,}$/i.test(run));
  return CREDENTIAL_NAME.test(name) || (isRandom && !/[\s/]/.test(value));
}

/** Each argument's value, with the flag that it belongs to. A flag alone has an empty one. */
function valuesIn(args: readonly string[]): { flag: string; start: string; value: string }[] {
  let flag = '';
  return args.map((arg) => {
    const [start = '', own] = /^(--?[a-z][\w-]*)(?:=|$)/i.exec(arg) ?? [];
    flag = own ?? flag;
    return { flag, start, value: arg.slice(start.length) };
  });
}

function isHarmless(flag: string, value: string): boolean {
  const isFile = /^[^\n{}?]+\.(json|md|txt)$/.test(value);
  return value === '' || (!CREDENTIAL_NAME.test(flag) && isFile) || HARMLESS_FLAG.test(flag);
}

/** Extra arguments as they may be recorded. A token can be in any value, so only those known to be harmless stay. */
export function recordedArgs(args: readonly string[]): string[] {
  return valuesIn(args).map(
    ({ flag, start, value }) => start + (isHarmless(flag, value) ? value : HIDDEN),
  );
}

/** The longest first, since one may hold another. */
function without(text: string, secrets: readonly string[]): string {
  return secrets
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, SECRET), text);
}

/** The text without credentials, or the values of these variables that are named like secrets. */
export function withoutSecrets(text: string, env: NodeJS.ProcessEnv = {}): string {
  const named = Object.entries(env).flatMap(([name, value = '']) =>
    SECRET_NAME.test(name) && value.length >= 8 ? [value] : [],
  );
  return without(text, [...credentials, ...named]);
}

/** For an error, in which a gateway may quote any key or header that it was sent. */
export function redact(text: string, env?: NodeJS.ProcessEnv): string {
  return without(withoutSecrets(text, env), [...suspects]).replace(/\bsk-[\w-]{8,}/g, SECRET);
}

/** Whether this JSON may hold anything that `redactField` would change. Most holds nothing, and is passed on as it is. */
export function mayHoldSecrets(json: string): boolean {
  return (
    /"cli_args": ?\[\s*"/.test(json) ||
    [...suspects].some((secret) => json.includes(JSON.stringify(secret).slice(1, -1)))
  );
}

/** For `JSON.stringify` and `JSON.parse`. */
export function redactField(key: string, value: unknown): unknown {
  if (key === 'cli_args' && Array.isArray(value)) return recordedArgs(value.map(String));
  if (typeof value !== 'string') return value;
  return ERROR_FIELD.test(key) ? redact(value) : withoutSecrets(value);
}
