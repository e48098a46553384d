import { inspect } from 'node:util';
import * as vscode from 'vscode';
import { chatWithSkill, resumeChat } from './chat';
import { auditJudge, headToHead, probeJudge } from './compare/audit';
import { tryCheaperJudge, useCheaperJudge } from './compare/cheaper-judge';
import { compare } from './compare/compare';
import { checkEdit } from './compare/edit-check';
import { getStarted, tryExample } from './compare/example';
import { extendProject, takeNextStep, writeHarderCases } from './compare/extend';
import * as projects from './compare/manage-projects';
import { openDashboard } from './compare/projects';
import { merge, retryResult, supplyCase } from './compare/rerun';
import { rescore } from './compare/rescore';
import { testTriggers } from './compare/triggers';
import { writeDraft } from './drafts/apply';
import {
  openDraft,
  saveAsSkill,
  settleChange,
  switchSource,
  testDraft,
  unaccept,
} from './drafts/commands';
import type { Host } from './host';
import { followUp } from './improve/follow-up';
import {
  analyze,
  chooseToRecompose,
  exportSkill,
  recompose,
  showPassage,
  trimParts,
} from './improve/improve';
import { finishIteration, iterate, showCandidate } from './improve/iterate';
import { measureParts } from './improve/measure';
import { checkRules, showRules } from './improve/rules';
import { forgetAllowedCommands } from './jobs/allow-exec';
import { pause, resume, stop } from './jobs/commands';
import { exportBaseline, extendBaseline, generateBaseline, newBaseline } from './library/baselines';
import { filter, find, setFilter } from './library/find';
import { importClipboard, importFiles, importSelection } from './library/import';
import { locateFile } from './library/locate';
import { archive, changeDetails, open, remove } from './library/manage';
import type { CommandTarget } from './library/pick-entries';
import { draftRubric } from './library/rubrics';
import { editTags, suggestTags } from './library/tags';
import { compareVersions, restoreVersion } from './library/versions';
import { isTrustedOrWarn, showFailure } from './messages';
import { checkSkills, rerunStale } from './overview/check';
import { casesFromCommitsOfFolder, testOnCommits } from './own-work/commits-command';
import { casesFromSessions } from './own-work/sessions';
import { showUsage } from './own-work/usage';
import { commandSubject } from './palette/active-subject';
import { showAllCommands } from './palette/all-commands';
import { checkCli, doctor } from './setup/doctor';
import { tryHook } from './setup/hooks';
import { manageProfiles } from './setup/profiles';
import { improveSkill, showSkill } from './skill-page/commands';
import { CommandTable } from './start/command-table';
import * as tasks from './tasks/commands';
import { startTask } from './tasks/start';
import { oncePerClick } from './throttle';
import { setWebhook } from './webhook';

type Handler = (host: Host, target: CommandTarget) => unknown;

const ALWAYS: Record<string, Handler> = {
  'assay.openDashboard': openDashboard,
  'assay.allCommands': showAllCommands,
  'assay.showSkill': showSkill,
  'assay.showOverview': (host) => host.overview.show('skills'),
  'assay.showLeaderboard': (host) => host.overview.show('leaderboard'),
  'assay.findProject': projects.findProject,
  'assay.compareProjects': projects.compareProjects,
  'assay.exportReport': projects.exportReport,
  'assay.exportProject': projects.exportProject,
  'assay.getStarted': getStarted,
  'assay.auditJudge': auditJudge,
  'assay.forgetAllowedCommands': forgetAllowedCommands,
  'assay.showPassage': showPassage,
  'assay.showRules': showRules,
  'assay.showCandidate': showCandidate,
  'assay.draft.open': openDraft,
  'assay.open': open,
  'assay.compareVersions': compareVersions,
  'assay.find': find,
  'assay.filter': filter,
  'assay.clearFilter': (host) => setFilter(host, {}),
  'assay.pause': pause,
  'assay.stop': stop,
  'assay.task.stop': tasks.stop,
  'assay.refresh': (host) => host.refresh(),
  'assay.showLog': (host) => host.log.show(),
};

/** These start the CLI or write to the folder. */
const WHEN_TRUSTED: Record<string, Handler> = {
  'assay.compare': compare,
  'assay.checkSkills': checkSkills,
  'assay.improve': improveSkill,
  'assay.rerunStale': rerunStale,
  'assay.cloneProject': projects.cloneProject,
  'assay.renameProject': projects.renameProject,
  'assay.deleteProject': projects.deleteProjects,
  'assay.importProject': projects.importProject,
  'assay.compareFile': compare,
  'assay.checkEdit': checkEdit,
  'assay.tryExample': tryExample,
  'assay.resume': resume,
  'assay.extendProject': extendProject,
  'assay.takeNextStep': takeNextStep,
  'assay.writeHarderCases': writeHarderCases,
  'assay.retryResult': retryResult,
  'assay.supplyCase': supplyCase,
  'assay.mergeShards': merge,
  'assay.rescore': rescore,
  'assay.probeJudge': probeJudge,
  'assay.tryCheaperJudge': tryCheaperJudge,
  'assay.useCheaperJudge': useCheaperJudge,
  'assay.headToHead': headToHead,
  'assay.analyze': analyze,
  'assay.checkRules': checkRules,
  'assay.measureParts': measureParts,
  'assay.testTriggers': testTriggers,
  'assay.trim': trimParts,
  'assay.followUp': followUp,
  'assay.recompose': chooseToRecompose,
  'assay.iterate': iterate,
  'assay.finishIteration': finishIteration,
  'assay.draft.write': recompose,
  'assay.draft.accept': (_, target) => settleChange(target, true),
  'assay.draft.reject': (_, target) => settleChange(target, false),
  'assay.draft.unaccept': unaccept,
  'assay.draft.switchSource': switchSource,
  'assay.draft.test': testDraft,
  'assay.draft.save': saveAsSkill,
  'assay.draft.apply': (host, target) => writeDraft(host, target, 'apply'),
  'assay.draft.undo': (host, target) => writeDraft(host, target, 'undo'),
  'assay.exportSkill': exportSkill,
  'assay.checkCli': checkCli,
  'assay.doctor': (host) => doctor(host),
  'assay.profiles': manageProfiles,
  'assay.chat': chatWithSkill,
  'assay.resumeChat': resumeChat,
  'assay.task.start': startTask,
  'assay.task.resume': tasks.resume,
  'assay.task.diff': tasks.openDiff,
  'assay.task.saveAsCase': tasks.saveAsCase,
  'assay.task.delete': tasks.remove,
  'assay.setWebhook': setWebhook,
  'assay.tryHook': tryHook,
  'assay.importSkill': (host, target) => importFiles(host, 'skill', target),
  'assay.importBaseline': (host, target) => importFiles(host, 'baseline', target),
  'assay.importClipboard': importClipboard,
  'assay.importSelection': importSelection,
  'assay.newBaseline': newBaseline,
  'assay.generateBaseline': generateBaseline,
  'assay.casesFromCommits': casesFromCommitsOfFolder,
  'assay.testOnCommits': testOnCommits,
  'assay.casesFromSessions': casesFromSessions,
  'assay.readUsage': showUsage,
  'assay.extendBaseline': extendBaseline,
  'assay.draftRubric': draftRubric,
  'assay.exportBaseline': exportBaseline,
  'assay.restoreVersion': restoreVersion,
  'assay.locateFile': locateFile,
  'assay.editDetails': changeDetails,
  'assay.editTags': editTags,
  'assay.suggestTags': suggestTags,
  'assay.archive': (host, target) => archive(host, target, true),
  'assay.unarchive': (host, target) => archive(host, target, false),
  'assay.delete': remove,
};

/** The same for two clicks on one thing, though the editor may pass a copy of it. */
function keyOf(clicked: unknown): string {
  if (clicked instanceof vscode.TreeItem) return JSON.stringify([clicked.id, clicked.label]);
  if (clicked instanceof vscode.Uri) return clicked.toString();
  return inspect(clicked, { depth: 3, customInspect: false });
}

export function registerCommands(host: Host, table: CommandTable): void {
  const once = oncePerClick();
  for (const [id, handler] of Object.entries({ ...ALWAYS, ...WHEN_TRUSTED }))
    table.set(id, async (given?: unknown, selected?: unknown) => {
      const writes = id in WHEN_TRUSTED;
      if (writes && !isTrustedOrWarn()) return;
      try {
        const clicked = await commandSubject(host, id, given);
        const rows = Array.isArray(selected) && selected.length > 0 ? selected : [clicked];
        // To show something twice does no harm.
        await once(writes ? `${id} ${keyOf(clicked)}` : Symbol(), async () => {
          await handler(host, { clicked, selected: rows });
        });
      } catch (error) {
        showFailure(host.log, error);
      }
      if (writes) host.refresh();
    });
}
