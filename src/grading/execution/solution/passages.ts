import { type CodeBlock, dedent, readFences } from './fences';
import { outranks, preferred, type Stance, stanceOfComments, stanceOfProse } from './stance';
import {
  blanked,
  type CodeLanguage,
  commentsIn,
  type Statement,
  statementsOf,
  wordsIn,
} from './statements';
import { looksLikeCode, unfencedCode } from './unfenced';

/** A statement, with what the answer says about it. */
export interface Claim extends Statement {
  stance: Stance;
}

/** One block of an answer's code. */
export interface CodePassage {
  stance: Stance;
  statements: Claim[];
}

const LABELS: Record<CodeLanguage, RegExp> = {
  python: /^(python|py)3?$/,
  javascript: /^(javascript|[cm]?js|node(js)?)$/,
};
const UNLABELLED = /^(|text|txt|plain(text)?|code)$/;
const TRANSCRIPT = /^(?:\s*(?:#|\/\/).*\n)*\s*(?:>>>|>|\$|In \[\d+\]:) /;
/** Dots that stand for code which is left out. */
const ELISION = /^[ \t]+(?:(?:#|\/\/) ?)?(?:\.{3}|…)(?:$| ?\(?(?:rest|same|as before|etc)\b)/im;
const DOCSTRING = /("""|''')[^]*?\1/g;
const FILLER = /^(?:pass|[{}];?|raise NotImplementedError.*)$/;

/** The pieces of a text that are code in this language, in order. */
export function piecesOf(text: string, language: CodeLanguage): CodeBlock[] {
  const { blocks, outside } = readFences(text);
  const pieces = blocks
    .filter(({ label, code }) =>
      UNLABELLED.test(label) ? looksLikeCode(code, language) : LABELS[language].test(label),
    )
    .filter(({ code }) => !TRANSCRIPT.test(code));
  return pieces.length > 0 ? pieces : unfencedCode(outside, language);
}

/** An answer's code in this language, without what a block holds only for show. */
export function passagesOf(answer: string, language: CodeLanguage): CodePassage[] {
  const pieces = piecesOf(answer, language);
  const hasLabels = pieces.some(({ label }) => !UNLABELLED.test(label));
  const opensWithCode = pieces[0]?.before.trim() === '' && pieces[0].after.trim() !== '';
  // With no word between them, each version is a further draft.
  const isSilent = pieces.slice(1).every(({ before }) => before.trim() === '');
  const passages = pieces.map((piece, index) => {
    const usual = index === 0 && opensWithCode ? 'offered' : 'plain';
    const said = isSilent ? 'draft' : (stanceOfProse(piece) ?? usual);
    // Beside labelled code, a block with no label is mostly a trace or an outline.
    const isSketch = hasLabels && UNLABELLED.test(piece.label) && (isSilent || said === 'plain');
    const stance = isSketch ? 'aside' : said;
    const statements = withoutSession(statementsOf(dedent(piece.code), language));
    return { stance, statements: withoutRejected(claimsOf(statements, stance, language)) };
  });
  markExcerpts(
    passages.flatMap(({ statements }) => statements),
    language,
  );
  return passages;
}

function claimsOf(statements: Statement[], block: Stance, language: CodeLanguage): Claim[] {
  let above: string[] = [];
  return statements.map((statement) => {
    const { kind, text } = statement;
    const comments = commentsIn(text, language);
    const stance =
      kind === 'function' ? stanceOfComments(above.join('\n'), comments, block) : block;
    above = blanked(text, language).trim() === '' ? [...above.slice(-2), comments] : [];
    return { ...statement, stance };
  });
}

/** Drops the prompts and the output of a Python session that follows the code in its block. */
function withoutSession(statements: Statement[]): Statement[] {
  let inSession = false;
  return statements.filter(({ kind, text }) => {
    inSession = text.startsWith('>>> ') || (inSession && kind === 'other');
    return !inSession;
  });
}

/** Of the versions that a block's comments tell apart one is kept. The others go, with their calls. */
function withoutRejected(statements: Claim[]): Claim[] {
  // Handlers that register themselves may share a name.
  const definitions = statements.filter(
    ({ kind, text }) => kind === 'function' && !/^@\w+\.register/.test(text),
  );
  const kept = new Map<string | undefined, Claim | undefined>();
  for (const name of new Set(definitions.map(({ names }) => names[0]))) {
    const versions = definitions.filter(({ names }) => names[0] === name);
    const best = preferred(versions);
    if (best && versions.some(({ stance }) => outranks(best.stance, stance))) kept.set(name, best);
  }
  let dropped: string | undefined;
  return statements.filter((one) => {
    const [name] = one.names;
    if (one.kind === 'function') dropped = (kept.get(name) ?? one) === one ? undefined : name;
    if (dropped === undefined || /^(?:export \{|module\.exports|if )/.test(one.text)) return true;
    return !wordsIn(one.text).has(dropped);
  });
}

/** Marks each function that has no body, leaves code out, or only repeats the start of another. */
function markExcerpts(statements: Claim[], language: CodeLanguage): void {
  const functions = statements
    .filter(({ kind }) => kind === 'function')
    .map((claim) => {
      const lines = blanked(claim.text, language)
        .split('\n')
        .map((line) => line.replace(/\s+/g, ' ').trim())
        .filter((line) => line !== '' && !FILLER.test(line));
      return { claim, lines, code: `${lines.join('\n')}\n` };
    });
  for (const { claim, lines, code } of functions) {
    const isEmpty = lines.length === 1 && /[:{]\n$/.test(code) && !code.startsWith('class ');
    const isStart =
      claim.stance !== 'revised' &&
      functions.some(
        (other) =>
          outranks(other.claim.stance, 'aside') &&
          other.code !== code &&
          other.code.startsWith(code),
      );
    const isCut = ELISION.test(claim.text.replace(DOCSTRING, ''));
    if (isEmpty || isStart || isCut) claim.stance = 'excerpt';
  }
}

/** The language that an answer's fences name, else the one that it looks like. */
export function languageOf(answer: string): CodeLanguage {
  const { blocks } = readFences(answer);
  for (const { label } of blocks) {
    if (LABELS.python.test(label)) return 'python';
    if (LABELS.javascript.test(label)) return 'javascript';
  }
  return /^\s*(export |function\b.*\(|(const|let|var) \S+ =|console\.)/m.test(answer)
    ? 'javascript'
    : 'python';
}
