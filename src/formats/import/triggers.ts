import { groupBy, isRecord, unique } from '../../base/values';
import type { Check, TestCase } from '../case';
import { type Fields, fieldsOf, isFilled, listFrom, numberOf, textOf } from './fields';
import type { Notes } from './notes';

/** What tells the skill that a suite tests from the others that it names. */
export interface SuiteOwner {
  /** Its names, by the suite's own word or by the SKILL.md that the suite lies with. */
  names: readonly string[];
  /** The folders that the suite lies in. One counts if a skill of that name comes up. */
  folders: readonly string[];
}

const SUFFIX = '(_(prompts|queries|cases|tests|examples))?$';
const WANTED = new RegExp(`^(should_(trigger|activate)|positives?|triggers?)${SUFFIX}`);
const UNWANTED = new RegExp(
  `^(should_?(not|nt)_(trigger|activate)|negatives?|(anti|non?)_triggers?)${SUFFIX}`,
);
const NAMED_NEGATIVE =
  /^anti[ _-]?trigger|\bshould[ _-]?n(o|')?t[ _-](trigger|activate)\b(?![ _-]\w*[a-z])/i;
const NO_SKILL = /^(none|null|n\/a|-|false)?$/i;

/** A trigger set of two lists, as one list of cases. Undefined for any other file. */
export function fromTwoLists(data: unknown): Fields | undefined {
  const { triggers, trigger_tests = triggers, ...others } = fieldsOf(data);
  const top = isRecord(trigger_tests) ? { ...others, ...fieldsOf(trigger_tests) } : fieldsOf(data);
  const lists = Object.keys(top).filter(
    (key) => Array.isArray(top[key]) && (WANTED.test(key) || UNWANTED.test(key)),
  );
  // A lone `triggers` or `positive` may hold anything.
  const isSet = lists.some((key) => key.startsWith('should')) || lists.length > 1;
  if (!isSet || 'cases' in top || 'evals' in top) return undefined;
  const cases = lists.flatMap((key) =>
    listFrom(top[key]).map((one) => ({
      ...(isRecord(one) ? one : { prompt: one }),
      should_trigger: WANTED.test(key),
    })),
  );
  const rest = Object.entries(top).filter(([key]) => !lists.includes(key));
  return { ...Object.fromEntries(rest), cases };
}

const bare = (skill: string): string =>
  skill
    .replace(/^.*[:/]/, '')
    .trim()
    .toLowerCase();

/** Matches a call of the Skill tool for that skill, in whichever plugin it is. */
function callOf(skill: string): string {
  const name = bare(skill).replace(/[^\w-]/g, '\\$&');
  return `"(?:[\\w-]+:)?${name.replaceAll('\\*', '[^"]*')}"`;
}

/** `skill-used` and its kin as a `tool_used` on Skill. Each keeps its `skill` until `decideTriggers`. */
export function skillChecks({ value, skill, ...fields }: Fields, isBan: boolean): Check[] {
  const wanted = listFrom(value ?? skill);
  return (wanted.length > 0 ? wanted : ['']).map((one) => {
    const { name, pattern, min, max } = isRecord(one) ? one : { name: one, ...({} as Fields) };
    const named = textOf(name ?? pattern);
    const bounds = isBan ? { max: 0 } : { min: numberOf(min), max: numberOf(max) };
    return {
      type: 'tool_used',
      text: `${bounds.max === 0 ? 'Does not load' : 'Loads'} ${named || 'the skill'}`,
      ...fields,
      tool: 'Skill',
      ...(named && { input_match: callOf(named) }),
      ...Object.fromEntries(Object.entries(bounds).filter(([, bound]) => bound !== undefined)),
      skill: named,
    };
  });
}

/** The skills that an `expected_skill` names. None means that no skill should load. */
export function expectedSkills(value: unknown): string[] {
  return listFrom(value)
    .map((one) => textOf(one).trim())
    .filter((name) => !NO_SKILL.test(name));
}

/** Sets `should_trigger` where a case says only which skills should load, by a field or by its checks. */
export function decideTriggers(
  cases: readonly TestCase[],
  expected: ReadonlyMap<TestCase, string[]>,
  notes: Notes,
  owner: SuiteOwner = { names: [], folders: [] },
): void {
  const named = ({ checks }: TestCase, isBan: boolean): string[] =>
    checks
      .filter((check) => isSkillCheck(check) && (check.max === 0) === isBan)
      .map(({ skill }) => textOf(skill));
  const wantedBy = (one: TestCase): string[] => [
    ...(expected.get(one) ?? []),
    ...named(one, false),
  ];
  const bannedBy = (one: TestCase): string[] => named(one, true);
  const own = ownSkill(cases.flatMap(wantedBy), cases.flatMap(bannedBy), owner, notes);
  const isOwn = (skill: string): boolean => skill === '' || bare(skill) === own;
  for (const one of cases) {
    const wanted = wantedBy(one);
    const isBanned = bannedBy(one).some(isOwn);
    if (wanted.some(isOwn)) one.should_trigger ??= true;
    else if (isBanned || expected.has(one)) one.should_trigger ??= false;
    else if (one.should_trigger === undefined && [one.id, one.name].some(isNamedNegative)) {
      one.should_trigger = false;
      notes.warn('these cases are read as ones that should not trigger, by their names', one.id);
    }
    // A check that another skill loads leaves open whether this one may load too.
    const message = expected.has(one)
      ? 'cases that expect these other skills count as ones that should not trigger this one'
      : 'cases that check only for these other skills do not say whether this one should trigger';
    if (!isBanned && !wanted.some(isOwn)) for (const skill of wanted) notes.warn(message, skill);
    for (const check of one.checks.filter(isSkillCheck)) delete check.skill;
  }
}

const isNamedNegative = (name: string): boolean => NAMED_NEGATIVE.test(name);

const isSkillCheck = ({ type, tool, skill }: Check): boolean =>
  type === 'tool_used' && tool === 'Skill' && typeof skill === 'string';

function ownSkill(
  wanted: string[],
  banned: string[],
  owner: SuiteOwner,
  notes: Notes,
): string | undefined {
  const all = unique([...wanted, ...banned].filter(isFilled).map(bare));
  const names = owner.names.filter(isFilled).map(bare);
  // A catalogue may put a prefix before the name that the suite was written for.
  const found =
    [...names, ...owner.folders.map(bare)].find((name) => all.includes(name)) ??
    all.find((skill) => names.some((name) => name.endsWith(`-${skill}`))) ??
    names[0];
  if (found !== undefined || all.length < 2) return found ?? all[0];
  const votes = groupBy((wanted.length > 0 ? wanted : banned).filter(isFilled).map(bare), String);
  const [[likeliest = ''] = []] = votes.sort((a, b) => b.length - a.length);
  notes.warn(
    'it does not say which skill it tests, so the one that it names most is taken',
    likeliest,
  );
  return likeliest;
}
