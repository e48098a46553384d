import { messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank, oneLine } from '../../base/text';
import type { Mock, Surroundings } from '../case';
import { compileRegex } from '../checks/patterns';
import { USER_TURNS } from './fields';
import { HOST } from './hosts';
import { patternIn } from './stand-ins';

const MOST_TURNS = 50;

/** What keeps a case's conversation or surroundings from being run, each with its place. */
export function surroundingProblems(testCase: Surroundings): string[] {
  const { history = [], turns = [], user, repo, mocks = [], network = [] } = testCase;
  const at = (field: string, problem: string | false | undefined): string[] =>
    problem ? [`${field}: ${problem}`] : [];
  const each = <T>(
    field: string,
    list: T[],
    of: (one: T) => string | false | undefined,
  ): string[] => list.flatMap((one, index) => at(`${field} ${index + 1}`, of(one)));
  return [
    ...each('history', history, ({ content }) => isBlank(content) && t`it is blank`),
    ...at(
      'history',
      history.at(-1)?.role === 'user' &&
        t`it ends on the user's turn; make that turn the input, or add the reply to it`,
    ),
    ...each('turns', turns, (text) => isBlank(text) && t`it is blank`),
    ...at(
      'turns',
      turns.length + (user ? (user.max_turns ?? USER_TURNS) : 0) > MOST_TURNS &&
        t`a conversation can have ${MOST_TURNS} turns at most`,
    ),
    ...at('repo', repo && problemOfRepository(repo)),
    ...each('mocks', mocks, problemOfMock),
    ...each(
      'network',
      network,
      (host) =>
        !HOST.test(host) && t`"${oneLine(host, 60)}" is no host name, such as docs.example.com`,
    ),
  ];
}

function problemOfRepository({
  path,
  commits,
}: NonNullable<Surroundings['repo']>): string | undefined {
  if (path !== undefined && commits) return t`it has both a path and commits of its own`;
  if (path === undefined && !commits?.length) return t`it needs a path`;
  const odd = commits?.find(({ branch = 'main' }) => !/^\w+([/.-]\w+)*$/.test(branch));
  return odd && t`"${oneLine(odd.branch ?? '', 60)}" cannot be the name of a branch`;
}

function problemOfMock({
  server,
  tool,
  command,
  when = '',
  expect = {},
  exit = 0,
}: Mock): string | undefined {
  if ((command === undefined) === (server === undefined))
    return t`it needs either a command, or a server and a tool`;
  const odd = [server, tool, command].find(
    (name) => name !== undefined && !/^\w[\w.:+-]*$/.test(name),
  );
  if (odd !== undefined) return t`"${oneLine(odd, 60)}" is not a plain name`;
  if (exit < 0 || exit > 255) return t`its exit code must be from 0 to 255`;
  const patterns = Object.values(expect).map((rule) => ['expect', patternIn(rule)?.[0] ?? '']);
  for (const [field = '', pattern = ''] of [['when', when], ...patterns]) {
    try {
      compileRegex(pattern, '');
    } catch (error) {
      return `${field}: ${oneLine(messageOf(error), 300)}`;
    }
  }
  return undefined;
}
