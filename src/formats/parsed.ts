export interface Problem {
  /** After an error the value is incomplete, and must not be used for a run. */
  severity: 'error' | 'warning';
  message: string;
  /** Set when the cure is to choose one of these as the input. */
  columns?: string[] | undefined;
  /** With `columns`: the choice is that of the expected answer instead. */
  choice?: 'expected' | undefined;
  /** Set on an import's lesser warnings, which cost no case its meaning. */
  about?: 'checks' | 'fields' | undefined;
}

export interface Parsed<T> {
  value: T;
  problems: Problem[];
}

export const error = (message: string): Problem => ({ severity: 'error', message });
export const warning = (message: string): Problem => ({ severity: 'warning', message });
export const isError = ({ severity }: Problem): boolean => severity === 'error';

/** The result of a parser that has read nothing. */
export function failure(message: string): Parsed<undefined> {
  return { value: undefined, problems: [error(message)] };
}
