import { quotedForShell } from '../../shell';
import { type Fields, listFrom, numberOf, textOf } from '../fields';

const NO_MATCH = 'Skill Assay has no check with the same meaning';
export const ALWAYS_CHECKED = 'an answer that is empty or cut off scores 0 anyway';

/** A check that stays on its case and does not count. The reason completes "because". */
export function kept(check: Fields, reason = NO_MATCH): Fields[] {
  return [{ ...check, unrun: reason }];
}

/** One check for each item of a list. */
export function each(list: unknown, key: string, check: Fields): Fields[] {
  return listFrom(list).map((item) => ({ ...check, [key]: item }));
}

/** The checks that one grader became, which together weigh what it did. */
export function sharing(checks: Fields[], weight: unknown): Fields[] {
  const counted = checks.filter(({ unrun }) => !unrun).length;
  const share = (numberOf(weight) ?? 1) / Math.max(1, counted);
  return share === 1 ? checks : checks.map((check) => ({ ...check, weight: share }));
}

export const shellWord = (word: unknown): string => quotedForShell(textOf(word));

const MAX_SECONDS = 600;

/** A command that must exit with 0, with a time limit in seconds or such as `2m`. */
export function succeeds(command: string, timeout: unknown): Fields {
  const [, amount = '30', unit = 's'] = /^([\d.]+)(ms|s|m)?$/.exec(textOf(timeout)) ?? [];
  const seconds = Number(amount) * (unit === 'm' ? 60 : unit === 'ms' ? 0.001 : 1);
  return { type: 'command_succeeds', command, timeout_seconds: Math.min(seconds, MAX_SECONDS) };
}
