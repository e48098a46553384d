import { oneLine } from '../../base/text';
import { assertionsOf, isHeld, type Mock, type TestCase } from '../case';
import { boundsOf } from '../checks/on-work';
import { checksOf } from '../checks/read';
import { attachedImage } from '../documents/images';
import type { Mode } from '../mode';
import { canReply, nameOfStandIn } from '../surroundings/stand-ins';
import { kindOfTool, type Need, type NeedKind } from './need';

/** What decides which needs a run can meet. */
export interface RunAbilities {
  mode?: Mode | undefined;
  /** The user has not allowed its commands and hosts. */
  skipExec?: boolean | undefined;
  /** Its agents have no shell. */
  lacksBash?: boolean | undefined;
}

/** What a case asks for beyond one message, and whether this run gives it. */
export function needsOfCase(testCase: TestCase, run: RunAbilities): Need[] {
  const { history = [], turns = [], user, repo, setup, mocks = [], network = [], files } = testCase;
  const isAgent = run.mode === 'agent';
  const [isAllowed, hasBash] = [isAgent && !run.skipExec, isAgent && !run.lacksBash];
  const need = (kind: NeedKind, detail: string | undefined, met: boolean): Need[] =>
    detail ? [{ kind, detail: oneLine(detail, 80), met, source: 'cases' }] : [];
  const replying = mocks.filter(canReply);
  const isServed = (mock: Mock): boolean =>
    replying.some((one) =>
      (mock.tool ?? mock.command)
        ? nameOfStandIn(one) === nameOfStandIn(mock)
        : one.server === mock.server,
    );
  const hasTool = (tool: string, kind: NeedKind): boolean => {
    if (kind === 'mcp') return replying.some((one) => nameOfStandIn(one) === tool);
    return kind === 'network' ? tool === 'WebFetch' && network.length > 0 : user !== undefined;
  };
  const made = assertionsOf(testCase)
    .map((text) => ON_A_DOCUMENT.exec(text)?.[1])
    .filter((name) => name && !files.some(({ path }) => path.endsWith(name)));
  return [
    ...[turns[0], history[0]?.content, user?.brief].flatMap((text) =>
      need('conversation', text, true),
    ),
    ...mocks.flatMap((mock) =>
      mock.command
        ? need('network', mock.command, hasBash && isServed(mock))
        : need('mcp', nameOfStandIn(mock), isAgent && isServed(mock)),
    ),
    ...network.flatMap((host) => need('network', host, isAllowed)),
    ...need('repository', setup, isAllowed),
    ...need('repository', repo && (repo.path ?? repo.commits?.at(-1)?.message), isAgent),
    ...files.flatMap((file) => {
      if (!isHeld(file)) return need('missing_files', file.path, false);
      const isSeen = isAgent || attachedImage(file) !== undefined;
      return file.content === undefined ? need('documents', file.path, isSeen) : [];
    }),
    ...made.flatMap((name) => need('documents', name, isAgent)),
    ...demandedTools(testCase).flatMap((tool) => {
      const kind = kindOfTool(tool);
      return kind ? need(kind, tool, isAgent && hasTool(tool, kind)) : [];
    }),
  ];
}

/** Such as "letter.docx mentions a kayak". Only an agent can make one. */
const ON_A_DOCUMENT =
  /([\w.-]{1,100}\.(?:docx|xlsx|pptx|pdf))\W{0,3} (?:file )?(?:mentions|contains|includes|has|shows|says|lists|uses)\b/i;

/** The tools that an answer must call to pass. */
function demandedTools(testCase: TestCase): string[] {
  return checksOf(testCase, 'agent').flatMap((check) => {
    if (check.weight === 0 && !check.required) return [];
    if (check.type === 'tool_order') return [check.before.tool, check.after.tool];
    return check.type === 'tool_used' && boundsOf(check)[0] > 0 && !check.negate ? check.tool : [];
  });
}
