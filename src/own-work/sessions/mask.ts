import { homedir } from 'node:os';
import { lintSource, rules } from '../../base/lazy/secretlint';
import { withoutSecrets } from '../../base/secrets';
import { isRecord, unique } from '../../base/values';
import { isWindowsPath, pathPattern } from '../../system/windows-paths';

/** Secrets that have no vendor's shape, and are known only by what stands before them. The group is the secret. */
const NAMED_SECRETS = [
  /(?:key|token|secret|passw(?:or)?d|credential)s?["']?(?: *[:=] *| is )["']?(?![a-z_]+\.[a-z_])((?=[\w+/=.~!@#%^&*-]*\d)[\w+/=~!@#%^&*-][\w+/=.~!@#%^&*-]{6,}[\w+/=!#*-])(?![\w(])/gi,
  /^(?:export )?\w*(?:SECRET|PASSWORD|TOKEN|_KEY)\w*=["']?([^\s"'$]{6,})/gm,
  /\b(?:Bearer|Basic) ((?=\S*\d)[\w+/=.~-]{16,})/g,
  /\b(sk-(?=[\w-]*\d)[\w-]{16,}|[rs]k_(?:live|test)_\w{16,}|(?:AKIA|ASIA)[A-Z\d]{16}|AIza[\w-]{30,}|gh[opsur]_\w{20,}|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]+)/g,
];
const HOME =
  /(?<![\w.](?<!\\[nrt]))(?:\/home|(?:\/mnt\/[a-z]|\/[a-z])?\/Users|[a-z]:[/\\]+Users)[/\\]+[^\s/\\"'`:,;)]+|(?<![\w.])\/root(?=\/)/gi;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export type Mask = (text: string) => string;

/**
 * What masks these texts: each secret that is found in any of them, wherever it stands, and the user's home folder.
 * A text must be masked before it is cut, since half of a key is not recognised.
 */
export async function maskFor(texts: readonly string[], home = homedir()): Promise<Mask> {
  const given = texts.join('\n\n');
  // Tools send and return JSON, whose escapes hide where a secret begins and ends.
  const unescaped = given.replace(/(?<!\\)\\+([nrt"])/g, (_, one: string) => ESCAPED[one] ?? one);
  const content = unique([given, unescaped]).join('\n\n');
  const secrets = unique([
    ...(await vendorSecretsIn(content)),
    ...NAMED_SECRETS.flatMap((pattern) =>
      [...content.matchAll(pattern)].map(([, one = '']) => one),
    ),
  ])
    .filter(Boolean)
    .flatMap((secret) => unique([secret, JSON.stringify(secret).slice(1, -1)]));
  // HOME would stop at the space in C:\Users\Ann Lee.
  const own = pathPattern(home, { before: '(?:/mnt)?', after: String.raw`(?![\w-]|\.\w)` });
  const homes = isWindowsPath(home) ? [own, HOME] : [HOME];
  return (text) =>
    homes.reduce(
      (rest, pattern) => rest.replace(pattern, '~'),
      withoutSecrets(blanked(text, secrets), process.env),
    );
}

async function vendorSecretsIn(content: string): Promise<string[]> {
  // With its filter, a "secretlint-disable" in one text would let all the later ones through.
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'));
  const { messages } = await lintSource({
    source: { content, filePath: 'transcript.txt', contentType: 'text' },
    options: {
      noPhysicFilePath: true,
      config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule })) },
    },
  });
  // The range that it gives for an AWS key begins at the key's name, and ends too early.
  return messages.map(({ range, data }) =>
    isRecord(data) && typeof data.KEY === 'string' ? data.KEY : content.slice(...range),
  );
}

/** Secrets may overlap, so all are found before any is replaced. */
function blanked(text: string, secrets: readonly string[]): string {
  const spans: [start: number, end: number][] = [];
  for (const secret of secrets)
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      spans.push([at, at + secret.length]);
  let [kept, from] = ['', 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) kept += `${text.slice(from, start)}[secret]`;
    from = Math.max(from, end);
  }
  return kept + text.slice(from);
}
