import { surroundings, type Surroundings, type TestCase } from '../case';

const FIELDS = surroundings.keyof().options;

/** How often a simulated user replies, unless the case says otherwise. */
export const USER_TURNS = 6;

/** Those of the fields that a case makes use of. */
function usedIn(testCase: Surroundings): [string, unknown][] {
  return FIELDS.flatMap((name): [string, unknown][] => {
    const value = testCase[name];
    return value && !(Array.isArray(value) && value.length === 0) ? [[name, value]] : [];
  });
}

/** To be spread into a case's hash. It adds nothing for a plain case, whose hash must stay what it was. */
export const surroundingsKey = (testCase: Surroundings): unknown[] => usedIn(testCase);

export function withoutSurroundings(testCase: TestCase): TestCase {
  const cleared = Object.fromEntries(usedIn(testCase).map(([name]) => [name, undefined]));
  return { ...testCase, ...cleared };
}

/** Whether the user may speak again after the input. */
export const hasFollowUps = ({ turns = [], user }: Surroundings): boolean =>
  turns.length > 0 || user !== undefined;

export const isConversation = (testCase: Surroundings): boolean =>
  hasFollowUps(testCase) || Boolean(testCase.history?.length);

/** Whether it has anything that only an agent can use. */
export function isForAgentsOnly({ repo, setup, mocks = [], network = [] }: Surroundings): boolean {
  return repo !== undefined || Boolean(setup) || mocks.length + network.length > 0;
}

/** How often a case's simulated user would still reply after these turns. */
export function repliesLeftIn(
  { user }: Surroundings,
  turns: readonly { simulated?: boolean | undefined }[],
): number {
  const most = user ? (user.max_turns ?? USER_TURNS) : 0;
  return Math.max(0, most - turns.filter(({ simulated }) => simulated).length);
}
