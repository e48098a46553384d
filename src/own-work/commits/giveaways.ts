import { posix } from 'node:path';
import { listOf } from '../../base/english';
import { unique } from '../../base/values';
import type { Snapshot } from '../../system/snapshot';

/** What a request is held against. */
export interface KnownSolution {
  commit: string;
  codeDiff: string;
  testsDiff: string;
  /** The repository as the agent will find it. */
  before: Snapshot;
}

/** The names that a commit introduces. */
export interface NewNames {
  /** Its tests use these, so nobody can pass without being told them. */
  needed: string[];
  /** These are its own choice, and tell how it was done. */
  internal: string[];
}

const WORD = /[\p{L}\p{N}_$]+/gu;
const TOKEN = /[\p{L}\p{N}_$]+|[^\s;,{}'"`\\]/gu;
/** Prose has none of these. */
const OPERATOR = /^[()[\]=<>+*/%&|^~]$/;
const COMMENT = /^\s*(#|\/\/|\/?\*)/;
/** A function's name and parameters are its interface, which a request may give. */
const SIGNATURE =
  /^\s*(export |default |async |static |pub )*((def|function\*?|func|fn) \w+\(.*?\)|class \w+(\(.*?\))?|((const|let) )?[\w.]+ = (async )?(function ?\w*\(.*?\)|\(.*?\) =>)|(?!if|for|while|switch|catch)\w+\([\w\s,=:?]*\)(?=[^()]*\{))/;
const DECLARED = [
  /\b(?:def|class|function\*?|func|fn|interface|enum|struct) +([\w$]+)/g,
  /^(?:export +)?(?:const|let|var|type) +([\w$]+)/g,
  /^(?:[\w.]*exports\.)?([\w$]+) *=(?!=)/g,
  /^\s+(?:(?:async|static|get|set) +)*(?!(?:if|for|while|switch|catch|function)\b)([\w$]+)\([^()]*\)[^()]*\{/g,
  /\b(?:options?|opts|config|settings)\??\.([\w$]+)/g,
];
const LOCAL = /\b(?:const|let|var) +([\w$]+)|^\s*(?:self\.|this\.)?([\w$]+) *=(?!=)/g;
/** Shorter runs of code turn up in any description, and a longer line is caught by its parts. */
const [FEWEST_TOKENS, RUN_TOKENS, TEST_TOKENS] = [4, 7, 10];

function addedLines(diff: string): string[] {
  return diff
    .split('\n')
    .filter((line) => line.startsWith('+') && !/^\+\+\+ ("?b\/|\/dev\/null)/.test(line))
    .map((line) => line.slice(1))
    .filter((line) => !COMMENT.test(line));
}

const wordsIn = (text: string): Set<string> => new Set(text.match(WORD));
const tokensIn = (text: string): string[] => text.match(TOKEN) ?? [];
/** So that spacing and the kind of quotation marks make no difference. */
const flat = (text: string): string => ` ${tokensIn(text).join(' ')} `;

export function newNamesIn({ codeDiff, testsDiff, before }: KnownSolution): NewNames {
  const lines = addedLines(codeDiff);
  const found = (patterns: RegExp[]): string[] =>
    lines.flatMap((line) =>
      patterns.flatMap((pattern) => [...line.matchAll(pattern)].map(([, a, b]) => a ?? b ?? '')),
    );
  const modules = [...codeDiff.matchAll(/^--- \/dev\/null\n\+\+\+ b\/(.+)/gm)].map(
    ([, path = '']) => posix.parse(path).name,
  );
  const old = [...before].filter(([path]) => !path.startsWith('.git/'));
  const isNew = (name: string): boolean => {
    const whole = new RegExp(`(?<![\\w$])${name.replace(/\W/g, '\\$&')}(?![\\w$])`);
    return !old.some(
      ([path, bytes]) => whole.test(path) || (bytes.includes(name) && whole.test(String(bytes))),
    );
  };
  const tests = addedLines(testsDiff).join('\n');
  const used = wordsIn(tests);
  const needed = [
    ...found(DECLARED).filter((name) => used.has(name)),
    ...modules.filter((name) => (/\W/.test(name) ? tests.includes(name) : used.has(name))),
  ];
  // A plain word such as "total" may be in any sentence.
  const internal = found([...DECLARED, LOCAL]).filter(
    (name) => /[a-z][A-Z]|_[a-z]/.test(name) && !used.has(name),
  );
  return { needed: unique(needed).filter(isNew), internal: unique(internal).filter(isNew) };
}

/** What is wrong with a request, each as a sentence for the model that wrote it. */
export interface RequestFaults {
  giveaways: string[];
  missing: string[];
}

export function faultsOf(request: string, solution: KnownSolution, names: NewNames): RequestFaults {
  const words = wordsIn(request);
  const has = (name: string): boolean =>
    /\W/.test(name) ? request.includes(name) : words.has(name);
  const internal = names.internal.filter(has);
  const giveaways = [
    ...copiedCode(request, solution).map((line) => `It repeats this line of the change: ${line}`),
    ...copiedTests(request, solution).map((line) => `It repeats this line of the tests: ${line}`),
    internal.length > 0 && `It names what only the change has: ${listOf(internal, 20)}.`,
    /^(```+ *(diff|patch)|@@ -\d|diff --git )/m.test(request) && 'It holds a patch.',
    request.includes(solution.commit.slice(0, 7)) && 'It names the commit.',
  ];
  return {
    giveaways: giveaways.filter((fault) => fault !== false),
    missing: names.needed.filter((name) => !has(name)),
  };
}

/** Code that the agent can see anyway, or that the tests spell out, gives nothing away. */
function copiedCode(request: string, { codeDiff, testsDiff }: KnownSolution): string[] {
  const oldCode = codeDiff.replace(/^\+.*|^[ -]/gm, '');
  const [said, known] = [flat(request), flat(`${oldCode}\n${testsDiff}`)];
  const isCopied = (line: string): boolean => {
    const tokens = tokensIn(
      line.replace(SIGNATURE, '').replace(/^[\s{:]*return\b|\s(#|\/\/) .*/g, ''),
    );
    const size = Math.min(RUN_TOKENS, tokens.length);
    if (size < FEWEST_TOKENS || /^\s*(import|from|>>>) /.test(line)) return false;
    return tokens.slice(0, tokens.length - size + 1).some((_, start) => {
      const run = tokens.slice(start, start + size);
      const text = ` ${run.join(' ')} `;
      return (
        run.some((token) => OPERATOR.test(token)) && said.includes(text) && !known.includes(text)
      );
    });
  };
  return unique(
    addedLines(codeDiff)
      .filter(isCopied)
      .map((line) => line.trim()),
  );
}

function copiedTests(request: string, { testsDiff }: KnownSolution): string[] {
  const said = flat(request);
  const isCopied = (line: string): boolean =>
    /\b(assert|expect)/.test(line) &&
    tokensIn(line).length >= TEST_TOKENS &&
    said.includes(flat(line));
  return unique(
    addedLines(testsDiff)
      .filter(isCopied)
      .map((line) => line.trim()),
  );
}
