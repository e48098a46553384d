import { type CodeBlock, trimLines } from './fences';
import { type CodeLanguage, statementsOf } from './statements';

/** Lines that a sentence would not be. */
const CODE: Record<CodeLanguage, RegExp[]> = {
  python: [
    /^(async )?def \S+ ?\(|^class \w+ ?[(:]|^@[\w.]+(\(|$)/,
    /^import [\w.]+( as \w+|(, ?[\w.]+)*)$|^from [\w.]+ import /,
    /^(for .+ in |if |while |with ).*:$|^try:$|^(return|raise|yield|assert)\b(?!.*[a-z]\.$)/,
    /^[\w.]+(, ?\w+)*(: [\w[\], |]+)? ?=[^=]|^[\w.]+\(.*[(),[{]$/,
  ],
  javascript: [
    /^(export )?(default )?(async )?(function\b[ *]*[\w$]* ?\(|class [\w$]+ ?(\{|extends ))/,
    /^(export )?(const|let|var) ([\w$]+ ?[=;,]|[{[])|^export (default |\{)/,
    /^import .*['"{]|^['"]use strict|^\/\*\*/,
    /^(for|if|while) ?\(|^[\w$.]+ ?=[^=]|^(await )?[\w$.]+\(.*[(),;[{]$/,
  ],
};
const KEYWORD =
  /^(async|await|assert|class|const|def|del|export|for|from|function|if|import|let|raise|return|throw|var|while|with|yield)\b/;
/** Two words in a row, a label such as "Output:", a list, a rule or a transcript. */
const PROSE = /^([\p{L}'’]+[,.!]? [\p{L}`]|\p{Lu}[\p{L} ]*[:.!]$|[*>`-]|\d+\. |\p{Script=Han})/u;

function isCode(line: string, language: CodeLanguage): boolean {
  const text = line.slice(0, 500).trim();
  return CODE[language].some((form) => form.test(text));
}

export function looksLikeCode(text: string, language: CodeLanguage): boolean {
  return text.split('\n').some((line) => isCode(line, language));
}

/** The runs of code in a text that has no fences: each from a line of code up to the next sentence. */
export function unfencedCode(text: string, language: CodeLanguage): CodeBlock[] {
  const runs = [{ prose: '', code: [] as string[] }];
  for (const statement of statementsOf(text, language)) {
    const lines = statement.text.split('\n');
    const [first = ''] = lines;
    const isProse = PROSE.test(first) && !KEYWORD.test(first) && !isCode(first, language);
    if (isProse) runs.push({ prose: first, code: [] });
    const run = runs.at(-1)?.code ?? [];
    const opens = (line: string, index: number): boolean =>
      isCode(line, language) || (/^\s*[a-z_$]/.test(line) && !(isProse && index === 0));
    const from = run.length > 0 ? 0 : lines.findIndex(opens);
    if (from >= 0) run.push(lines.slice(from).join('\n'));
  }
  return runs
    .map(({ prose, code }, index) => ({
      label: '',
      code: trimLines(code.join('\n')),
      heading: '',
      before: prose,
      after: runs[index + 1]?.prose ?? '',
    }))
    .filter(({ code }) => looksLikeCode(code, language));
}
