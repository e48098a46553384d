const NAME = String.raw`\x60?[\w$]+(?:\.[\w$]+)*(?:\([^()\n]{0,80}\))?\x60?`;
const LEAD = String.raw`\b(?:(?:re-?)?(?:write|implement)|define|create|polyfill|own|named|called|def|functions?|class)\b|编写|实现|定义|函数|名为`;
const FILLER = String.raw`[ :：]*(?:(?:an?|the|your|own|python|javascript|built-?in|functions?|class|named|called|version|polyfill|of|for) )*`;
/** As in "Write your own `map` and `filter`". */
const REQUEST = new RegExp(
  `(?:${LEAD})${FILLER}(${NAME}(?:(?:,? and |, ?|、| ?和 ?)${NAME})*)`,
  'gi',
);
/** As in `assert sum(10, 15) == 6`, which would test the language if `sum` were the built-in one. */
const SUBJECT = /\bassert[\w.]*[ (]([\w.]+)\((?:[\d'"[{-]|lambda\b)[^()\n]*\)/g;

/**
 * The names that a case asks the answer to define. Only these may replace a built-in name in the
 * tests, which would otherwise check the answer with the answer's own `abs` or `Math`.
 */
export function requestedNames(input: string, tests: string, entry: string): string[] {
  const asked = [...input.matchAll(REQUEST)].flatMap(
    ([, list = '']) => list.replace(/\(.*?\)/g, '').match(/[\w$]+(?:\.[\w$]+)*/g) ?? [],
  );
  const mentioned = new Set(input.match(/[\w$]+(?:\.[\w$]+)*/g));
  const tested = [...tests.matchAll(SUBJECT)].map(([, name = '']) => name);
  return [entry, ...asked, ...tested.filter((name) => mentioned.has(name))];
}
