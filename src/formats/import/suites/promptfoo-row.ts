import { isRecord } from '../../../base/values';
import { isCheckType } from '../check-types';
import { valuesOf } from '../check-values';
import { type Fields, isFilled, textOf } from '../fields';

const SPECIAL = /^__(expected\d*|description|prefix|suffix|metric|threshold|metadata:|config:)/i;
const TYPED = /^([a-z][a-z-]*)(?:\(([\d.]+)\))?(?::([^]*))?$/;
/** promptfoo's types that we have no word for. Any other prefix is part of an expected answer. */
const FOREIGN =
  /^(not-)?((is|contains)-(xml|sql|html|refusal|valid-.*)|(context|model-graded|perplexity)-.*|answer-relevance|bleu|classifier|cost|factuality|finish-reason|gleu|latency|levenshtein|meteor|moderation|perplexity|rouge-n|select-best|skill-used|webhook)$/;
/** Types of ours that promptfoo lacks, so that `length: 5 cm` is an answer there. */
const NOT_THEIRS = /^(not-)?(length|command)$/;

/** Whether a record is a row of a promptfoo table. */
export function isRow(entry: unknown): entry is Fields {
  return isRecord(entry) && Object.keys(entry).some((key) => SPECIAL.test(key));
}

/** A row as the test that it would be in YAML. Plain columns are variables. */
export function rowToTest(row: Fields): Fields {
  const entries = Object.entries(row);
  const special = new Map(
    entries
      .filter(([key, value]) => key.startsWith('__') && isFilled(value))
      .map(([key, value]) => [key.slice(2).toLowerCase(), textOf(value)]),
  );
  const under = (prefix: string): Fields =>
    Object.fromEntries(
      [...special]
        .filter(([key]) => key.startsWith(prefix))
        .map(([key, value]) => [key.slice(prefix.length).replace(/\[\]$/, ''), value]),
    );
  const metric = special.get('metric');
  const assert = [...special]
    .filter(([key]) => /^expected\d*$/.test(key))
    .map(([key, cell]) => ({
      ...assertionIn(cell.trim()),
      ...(metric && { metric }),
      ...under('config:__expected:'),
      ...under(`config:__${key}:`),
    }));
  const isUsed = /^(expected\d*$|prefix$|suffix$|metric$|metadata:|config:__expected)/;
  return {
    ...Object.fromEntries([...special].filter(([key]) => !isUsed.test(key))),
    vars: Object.fromEntries(entries.filter(([key]) => !key.startsWith('__'))),
    assert,
    metadata: under('metadata:'),
    options: { prefix: special.get('prefix'), suffix: special.get('suffix') },
  };
}

/** Reads `type: value` and `type(0.8): value`. A cell with no type must be equalled. */
function assertionIn(cell: string): Fields {
  if (/^file:\/\/.*\.(py|[cm]?[jt]s)(:\w+)?$/.test(cell)) {
    return { type: cell.includes('.py') ? 'python' : 'javascript', value: cell };
  }
  const [, type = '', threshold, rest] = TYPED.exec(cell) ?? [];
  // A bare word such as "python" is an answer.
  const isType = (isCheckType(type) && !NOT_THEIRS.test(type)) || FOREIGN.test(type);
  const isTyped = isType && (cell !== type || type.includes('-'));
  if (!isTyped) return { type: 'equals', value: cell };
  const value = /-a(ny|ll)$/.test(type) ? valuesOf(rest) : rest?.trim();
  return { type, ...(value && { value }), ...(threshold && { threshold }) };
}
