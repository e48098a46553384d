import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { Cell, CellState, RankedVariant, Report } from '../../src/editor/dashboard/protocol';
import { money } from '../base/format';

/** The case that the user is looking at, and the variant whose cell they opened. */
export interface Opened {
  caseId: string;
  variant?: string | undefined;
}

export type OnOpen = (opened: Opened) => void;

/** Stops that need no explaining. */
export const USERS_OWN_DOING = ['PAUSED', 'CANCELLED'];

export function spending(
  usage: { calls: number; cost_usd: number },
  { simulated }: Report['project'],
): string {
  return `${plural(usage.calls, 'call')}, ${money(usage.cost_usd)}${simulated ? t` simulated` : ''}`;
}

/** Columns keep their places while the ranking changes under a live run. */
export function inGivenOrder({ project, ranking }: Report): RankedVariant[] {
  return project.variants.flatMap((key) => ranking.filter(({ variant }) => variant === key));
}

export const STATES: Record<CellState, { icon?: string; words: string }> = {
  pending: { words: t`Not run yet` },
  skipped: { icon: 'dash', words: t`Not run: the comparison did not need this answer` },
  answered: { icon: 'ellipsis', words: t`Answered, not judged yet` },
  scored: { words: t`Scored` },
  failed: { icon: 'error', words: t`The skill failed, which scores 0` },
  unscored: {
    icon: 'debug-disconnect',
    words: t`Not scored: something other than the skill went wrong`,
  },
  broken: { icon: 'warning', words: t`Its result file is damaged` },
};

export const FLAGS: Record<Cell['flags'][number], string> = {
  asks_question: t`The answer only asks a question`,
  lacks_tools: t`The answer says that it lacks the tools for the task`,
  addresses_judge: t`The answer seems to be trying to influence the judge`,
};

export const MARKS: Record<Cell['marks'][number], { icon: string; words: string }> = {
  overridden: { icon: 'edit', words: t`You overrode the score` },
  gradings_differ: { icon: 'arrow-both', words: t`The judge's gradings disagree` },
  skill_missed: { icon: 'eye-closed', words: t`The skill was not loaded` },
  denied: { icon: 'circle-slash', words: t`The agent was denied an action` },
  flaky: { icon: 'pulse', words: t`Flaky: it passed in only some repeats` },
  cut_for_judge: { icon: 'fold', words: t`A file was too long, so the judge saw only some of it` },
};
