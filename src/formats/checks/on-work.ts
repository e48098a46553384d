import { isRecord } from '../../base/values';
import type { Check } from '../case';
import { IMAGE_FILE } from '../documents/images';
import { type CallPattern, CHECK_KINDS, type RunnableCheck, TARGETS } from './kinds';

/** How the folder of the skill under test is written in an agent's tool calls. */
export const SKILL_FOLDER = '<skill>';

const KINDS: Record<string, string | undefined> = CHECK_KINDS;

/** Whether it looks at anything but the answer. */
export function isForAgents({ type, target }: Check): boolean {
  return KINDS[type] === 'work' || type === 'command_succeeds' || target !== undefined;
}

/** Whether an agent's work holds what the check looks at. Only the judge can see an image. */
export function canSeeTarget({ type, target }: Check): boolean {
  if (target === undefined) return true;
  if (type !== 'assertion' && KINDS[type] !== 'text') return false;
  if (!isRecord(target)) return TARGETS.some((name) => name === target);
  const path = String(target.path);
  const isUnseen = /\.zip$/i.test(path) || (type !== 'assertion' && IMAGE_FILE.test(path));
  return target.source === 'file' && !isUnseen;
}

/** How many calls a `tool_used` allows. A lone `max: 0` can only mean none. */
export function boundsOf(check: RunnableCheck & { type: 'tool_used' }): [min: number, max: number] {
  const { max = Infinity, min = Math.min(1, max) } = check;
  return [min, max];
}

const NAMES_SKILL = new RegExp(String.raw`${SKILL_FOLDER}|\b[Ss]kill\\?"|^Skill$`);

function isOnSkill({ tool, input_match = '' }: CallPattern): boolean {
  // Writing a SKILL.md may be the task itself.
  const readsSkill = tool === 'Read' && /SKILL\\?\.md/.test(input_match);
  return tool === 'Skill' || readsSkill || input_match.includes(SKILL_FOLDER);
}

/** Whether only an agent that has a skill to load could pass it. */
export function needsSkill(check: RunnableCheck): boolean {
  switch (check.type) {
    case 'tool_used':
      return isOnSkill(check) && boundsOf(check)[0] > 0 !== check.negate;
    case 'tool_order':
      return isOnSkill(check.before) || isOnSkill(check.after);
    case 'regex':
      return (
        check.target === 'trace' &&
        NAMES_SKILL.test(check.pattern) &&
        (check.count !== 0) !== check.negate
      );
    case 'contains':
      return check.target === 'trace' && NAMES_SKILL.test(check.value) && !check.negate;
    default:
      return false;
  }
}

/** The judge reads only an assertion's text, so that has to say what it is about. */
export function withSubject(check: RunnableCheck): RunnableCheck {
  if (check.type !== 'assertion' || check.target === undefined) return check;
  const { target, text } = check;
  const subjects = {
    last_message: 'the answer',
    trace: 'the tool calls, the changes and the answer',
    files: 'which files were added',
    mock_calls: 'the calls that stand-ins answered',
  };
  const subject = typeof target === 'string' ? subjects[target] : `${target.path} as it was left`;
  return { ...check, text: `Going by ${subject}: ${text}` };
}
