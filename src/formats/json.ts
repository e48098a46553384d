import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { tryJson } from '../base/values';
import { failure, type Parsed } from './parsed';

/** JSON as people save it: comments and trailing commas are fine. */
export function parseJson(text: string): Parsed<unknown> {
  const strict = tryJson(text);
  if (strict !== undefined) return { value: strict, problems: [] };
  if (text.trim() === '') return failure('it is empty');

  const errors: ParseError[] = [];
  try {
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    const [first] = errors;
    if (!first) return { value, problems: [] };
    const lines = text.slice(0, first.offset).split('\n');
    const what = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const where = `line ${lines.length}, column ${(lines.at(-1) ?? '').length + 1}`;
    return failure(`it is not valid JSON (${what} at ${where})`);
  } catch {
    return failure('its JSON is nested too deeply');
  }
}
