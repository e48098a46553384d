import { listOf } from '../../base/english';
import { oneLine } from '../../base/text';
import { error, type Parsed, type Problem, warning } from '../parsed';

/** Ends an import that cannot go on. It never leaves this layer, but becomes a problem. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly columns?: string[],
    readonly choice?: Problem['choice'],
  ) {
    super(message);
  }
}

export const SKIPPED_ROWS = 'these rows have no input, and are skipped';

const MOST_SERIOUS_FIRST = [undefined, 'checks', 'fields'] as const;

/** Gathers an import's problems, so that one that recurs in every case is told once. */
export class Notes {
  private readonly errors: string[] = [];
  private readonly warnings = new Map<string, { about: Problem['about']; items: Set<string> }>();
  spareColumns: string[] = [];

  error(message: string): void {
    this.errors.push(message);
  }

  /** Adds a warning that a case is lost or means something else, or more items to the list that follows it. */
  warn(message: string, ...items: string[]): void {
    this.add(undefined, message, items);
  }

  /** A warning about checks that will not run. */
  unrun(message: string, item: string): void {
    this.add('checks', message, [item]);
  }

  unused(fields: readonly string[]): void {
    if (fields.length > 0) this.add('fields', 'these fields are not used', fields);
  }

  private add(about: Problem['about'], message: string, items: Iterable<string>): void {
    const known = this.warnings.get(message) ?? { about, items: new Set<string>() };
    this.warnings.set(message, known);
    for (const item of items) known.items.add(item);
  }

  /** Columns that are not used, in a table that has no expected answer. */
  spare(columns: string[]): void {
    const message =
      'no column is named like the expected answer, so choose one with --expected-column if it is among';
    this.spareColumns = columns;
    for (const column of columns) this.warn(message, column);
  }

  /** Takes over the warnings about one of several files. An error of that file is thrown. */
  adopt(other: Notes): void {
    const [first] = other.errors;
    if (first !== undefined) throw new Refusal(first);
    for (const [message, { about, items }] of other.warnings) this.add(about, message, items);
  }

  /** The value of another parser, whose warnings become ours and whose error ends the import. */
  take<T>({ value, problems }: Parsed<T>): T {
    for (const { severity, message } of problems) {
      if (severity === 'error') throw new Refusal(message);
      this.warn(message);
    }
    return value;
  }

  problems(): Problem[] {
    const warnings = MOST_SERIOUS_FIRST.flatMap((about) =>
      [...this.warnings]
        .filter(([, known]) => known.about === about)
        .map(([message, { items }]) => ({
          ...warning(items.size === 0 ? message : `${message}: ${listNames([...items])}`),
          ...(about && { about }),
        })),
    );
    return [...this.errors.map(error), ...warnings];
  }
}

/** Names from a file, made safe to print. */
export function listNames(names: readonly string[]): string {
  return listOf(
    names.map((name) => oneLine(name, 60)),
    20,
  );
}

/** Says which file a refusal is about, when it is not the one that the user named. */
export async function within<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    throw new Refusal(`in ${oneLine(path)}, ${thrown.message}`);
  }
}
