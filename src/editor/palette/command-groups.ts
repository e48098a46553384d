import { t } from '../../base/l10n';

const ids = (names: string): string[] => names.split(/\s+/).map((name) => `assay.${name}`);

/** The palette shows only a few commands with nothing selected. All Commands lists these, each of which can ask what it is to work on. */
export const COMMAND_GROUPS: [title: string, commands: string[]][] = [
  [
    t`Check, compare and improve`,
    ids(
      'checkSkills compare improve showSkill showOverview showLeaderboard openDashboard rerunStale tryExample getStarted',
    ),
  ],
  [t`Runs`, ids('pause resume stop')],
  [
    t`Skills`,
    ids(
      'checkEdit testTriggers measureParts chat resumeChat readUsage importSkill exportSkill tryHook',
    ),
  ],
  [
    t`Cases`,
    ids(
      'generateBaseline extendBaseline casesFromSessions casesFromCommits writeHarderCases importBaseline importClipboard newBaseline draftRubric exportBaseline',
    ),
  ],
  [
    t`Improving step by step`,
    ids('analyze checkRules recompose iterate finishIteration draft.open draft.undo'),
  ],
  [
    t`Projects`,
    ids(
      'extendProject takeNextStep exportReport findProject compareProjects cloneProject renameProject deleteProject exportProject importProject mergeShards',
    ),
  ],
  [t`The judge`, ids('auditJudge probeJudge headToHead rescore')],
  [
    t`Library`,
    ids(
      'find filter compareVersions restoreVersion locateFile editDetails editTags suggestTags archive unarchive delete refresh',
    ),
  ],
  [t`Tasks`, ids('task.start task.resume task.stop task.diff task.saveAsCase task.delete')],
  [t`Setting up`, ids('doctor checkCli profiles setWebhook forgetAllowedCommands showLog')],
];

/** The palette shows these beside a skill's file or page, and they work on that skill. */
export const ON_SKILL = ids(
  'improve showSkill checkEdit testTriggers measureParts exportSkill casesFromSessions compareVersions restoreVersion',
);

/** The same for a project's dashboard. */
export const ON_PROJECT =
  ids(`extendProject takeNextStep writeHarderCases rescore auditJudge probeJudge
  headToHead analyze checkRules recompose iterate compareProjects cloneProject renameProject
  deleteProject exportProject exportReport`);
