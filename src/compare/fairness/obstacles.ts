import { posix } from 'node:path';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { SKILL_FOLDER } from '../../formats/checks/on-work';
import { kindOfTool, type NeedKind, onePerKind, type Want } from '../../formats/needs/need';
import { repliesLeftIn } from '../../formats/surroundings/fields';
import type { StandInCall } from '../../formats/surroundings/stand-ins';
import { flagsOfResult, lastMessageOf, pleaIn, questionIn } from '../../grading/flags';
import { assertionsIn, rubricWeightOf } from '../../grading/score';
import type { Step, ToolStep } from '../../workspace/projects/agent-run';
import type { Result } from '../../workspace/projects/results';
import type { Trial } from '../design';

/** Something that an answer ran into. */
export interface Obstacle extends Want {
  /** Good answers meet these too: a question may be the right reply, and agents try git everywhere. */
  isCommon: boolean;
}

const NO_FILE = /File does not exist|No such file|can't open file|cannot open|Cannot find module/i;
/** How the skill's folder and its plugin's are written in a stored step, and a variable that was never set. */
const WITH_THE_SKILL = new RegExp(
  String.raw`(${SKILL_FOLDER}|\.\./lab|\$\{?CLAUDE_PLUGIN_ROOT\}?)/[^\s"'\`;|&)]+`,
);
const DOCUMENT = /\.(docx|xlsx|pptx|pdf|png|jpe?g|gif|webp|mp[34]|wav)$/i;
const PLEADED: [RegExp, NeedKind][] = [
  [/\b(MCP|connectors?)\b/, 'mcp'],
  [/\b(brows|fetch|internet|web|online|network|URL|link|real-time)|联网|链接/i, 'network'],
  [/\b(git|repo|repository|commits?)\b/i, 'repository'],
  [/\b(reach|connect to|API|instance|account|database|calendar|inbox|server)\b/i, 'network'],
];

/** What an agent asked for and did not get, by the steps of its run. */
export function lackedIn(
  steps: readonly Step[],
  { testCase }: Trial,
  made: readonly string[],
): Want[] {
  const isTaskFile = (path: string): boolean =>
    testCase.input.includes(posix.basename(path)) && !made.includes(path);
  const failed = steps.flatMap((step) =>
    step.kind === 'tool' && step.status !== 'done' ? step : [],
  );
  return onePerKind(failed.flatMap((step) => lackOf(step, isTaskFile) ?? []));
}

/** The calls that a stand-in could be added for: those that none fitted, and those to an MCP tool that has none. */
export function unansweredIn(steps: readonly Step[]): StandInCall[] {
  const calls = steps.flatMap((step): StandInCall[] => {
    if (step.kind !== 'tool') return [];
    const { outcome, ...call } = step.stand_in ?? {
      outcome: undefined,
      arguments: JSON.stringify(step.input),
    };
    if (outcome === 'unanswered') return [call];
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(step.tool) ?? [];
    return server && step.output.includes('No such tool available')
      ? [{ server, tool, ...call }]
      : [];
  });
  return [...new Map(calls.map((call) => [hashOf(call), call])).values()];
}

function lackOf(
  { tool, input, output, denial, stand_in }: ToolStep,
  isTaskFile: (path: string) => boolean,
): Want | undefined {
  const want = (kind: NeedKind, detail: unknown): Want => ({
    kind,
    detail: oneLine(String(detail), 80),
  });
  const subject =
    [input.command, input.file_path, input.path].find((one) => typeof one === 'string') ?? '';
  if (stand_in)
    return stand_in.outcome === 'unanswered'
      ? want(stand_in.command ? 'network' : 'mcp', `${tool} ${stand_in.arguments}`)
      : undefined;
  if (output.includes('No such tool available')) {
    const kind = kindOfTool(tool);
    return kind && want(kind, tool);
  }
  if (/Unknown skill|Agent type .* not found/.test(output))
    return want('other_skill', input.skill ?? input.subagent_type);
  if (/not a git repository/i.test(output)) return want('repository', subject || 'git');
  if (!NO_FILE.test(output) && denial?.kind !== 'outside') return undefined;
  const path =
    WITH_THE_SKILL.exec(subject)?.[0] ?? (tool === 'Read' && isTaskFile(subject) ? subject : '');
  return path ? want('missing_files', path.replace(/^\.\.\/lab\/|^<skill>\//, '')) : undefined;
}

/** What the agent made and the judge could not read. In release 0.1.0 that was every document and image. */
function unseenIn({ agent, images_unseen }: Result): string[] {
  if (agent?.unreadable)
    return [...agent.unreadable, ...(images_unseen ? (agent.images ?? []) : [])];
  const made = agent?.changes.filter(({ change }) => change !== 'deleted') ?? [];
  return made.map(({ path }) => path).filter((path) => DOCUMENT.test(path));
}

/** All that kept a stored answer from doing its best, as far as the test is to blame. */
export function obstaclesOf(result: Result, trial: Trial): Obstacle[] {
  const { agent } = result;
  const answer = lastMessageOf(result);
  const flags = flagsOfResult(result);
  const plea = flags.includes('lacks_tools') ? pleaIn(answer) : undefined;
  const isJudged = rubricWeightOf(trial) > 0 || assertionsIn(trial).length > 0;
  const of = (kind: NeedKind, detail: string, isCommon = false): Obstacle => ({
    kind,
    detail: oneLine(detail, 80),
    isCommon,
  });
  return [
    ...(agent?.lacked ?? []).map(({ kind, detail }) => of(kind, detail, kind === 'repository')),
    ...(agent?.denials ?? [])
      .filter(({ kind }) => kind === 'network')
      .map(({ what }) => of('network', what)),
    ...(isJudged ? unseenIn(result) : []).map((path) => of('documents', path)),
    ...(plea ? [of(PLEADED.find(([sign]) => sign.test(plea))?.[1] ?? 'missing_files', plea)] : []),
    ...(flags.includes('asks_question') &&
    repliesLeftIn(trial.testCase, result.conversation ?? []) === 0
      ? [
          of(
            'conversation',
            trial.testCase.user ? t`more replies than the case allows` : questionIn(answer),
            true,
          ),
        ]
      : []),
  ];
}
