import { oneLine } from '../../base/text';
import { assertionsOf, isHeld, type TestCase } from '../case';
import { boundsOf } from '../checks/on-work';
import { checksOf } from '../checks/read';
import type { Mode } from '../mode';
import { kindOfTool, type Need, type NeedKind } from './need';

/** Such as "letter.docx mentions a kayak". The judge would see only the file's name and size. */
const ON_A_DOCUMENT =
  /([\w.-]{1,100}\.(?:docx|xlsx|pptx|pdf))\W{0,3} (?:file )?(?:mentions|contains|includes|has|shows|says|lists|uses)\b/i;

/** What a case asks for beyond one message, and whether a run in this mode gives it. */
export function needsOfCase(testCase: TestCase, mode: Mode): Need[] {
  const { history = [], turns = [], user, repo, setup, mocks = [], network = [], files } = testCase;
  const need = (kind: NeedKind, details: (string | undefined)[], met = false): Need[] =>
    details.flatMap((detail) =>
      detail ? { kind, detail: oneLine(detail, 80), met, source: 'cases' as const } : [],
    );
  const binary = files.filter((file) => isHeld(file) && file.content === undefined);
  const made = assertionsOf(testCase)
    .map((text) => ON_A_DOCUMENT.exec(text)?.[1])
    .filter((name) => name && !files.some(({ path }) => path.endsWith(name)));
  return [
    ...need('conversation', [turns[0], history[0]?.content, user?.brief]),
    ...need(
      'mcp',
      mocks.map(({ server, tool }) => server && (tool ? `mcp__${server}__${tool}` : server)),
    ),
    ...need('network', [...network, ...mocks.map(({ command }) => command)]),
    ...need('repository', [setup, repo?.path]),
    ...need(
      'missing_files',
      files.filter((file) => !isHeld(file)).map(({ path }) => path),
    ),
    ...need('documents', made),
    ...need(
      'documents',
      binary.map(({ path }) => path),
      mode === 'agent',
    ),
    ...demandedTools(testCase).flatMap((tool) => {
      const kind = kindOfTool(tool);
      return kind ? need(kind, [tool]) : [];
    }),
  ];
}

/** The tools that an answer must call to pass. */
function demandedTools(testCase: TestCase): string[] {
  return checksOf(testCase, 'agent').flatMap((check) => {
    if (check.weight === 0 && !check.required) return [];
    if (check.type === 'tool_order') return [check.before.tool, check.after.tool];
    return check.type === 'tool_used' && boundsOf(check)[0] > 0 && !check.negate ? check.tool : [];
  });
}
