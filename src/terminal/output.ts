import { type AssayError, INPUT_ERROR_CODES } from '../base/errors';
import { oneLine } from '../base/text';
import { isOfSetUp } from '../doctor';

export const EXIT = {
  done: 0,
  checkFailed: 1,
  badInput: 2,
  workLeft: 3,
  interrupted: 130,
} as const;

/** What a command has to say: to a program, to a person, and why it stopped early. */
export interface CommandReply {
  json: object;
  text: string;
  error?: AssayError | undefined;
}

export function exitCodeOf(error: AssayError | undefined): number {
  if (!error) return EXIT.done;
  if (error.code === 'CHECK_FAILED') return EXIT.checkFailed;
  if (error.code === 'CANCELLED' || error.code === 'PAUSED') return EXIT.interrupted;
  return INPUT_ERROR_CODES.some((code) => code === error.code) ? EXIT.badInput : EXIT.workLeft;
}

/** A line for the person watching. It never goes to stdout, which may be a JSON document. */
export function say(line = ''): void {
  process.stderr.write(`${line}\n`);
}

export function print({ json, text, error }: CommandReply, asJson: boolean): void {
  const failure = error && {
    error: { code: error.code, message: error.message, next_step: error.nextStep },
  };
  const output = asJson ? JSON.stringify({ ...json, ...failure }, null, 2) : text;
  if (output) process.stdout.write(`${output}\n`);
  if (!error) return;
  say(`assay: ${oneLine(error.message, 1000)} [${error.code}]`);
  if (error.nextStep) say(`       ${oneLine(error.nextStep, 1000)}`);
  if (isOfSetUp(error)) say('       "assay doctor" can find the cause.');
}
