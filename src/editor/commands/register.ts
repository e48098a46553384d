import * as vscode from 'vscode';
import type { Host } from '../host';
import { isTrustedOrWarn, showFailure } from '../messages';
import * as tasks from '../tasks/commands';
import { startTask } from '../tasks/start';
import { setWebhook } from '../webhook';
import { forgetAllowedCommands } from '../jobs/allow-exec';
import { auditJudge, headToHead, probeJudge } from './audit';
import { exportBaseline, extendBaseline, generateBaseline, newBaseline } from './baselines';
import { checkSkills, rerunStale } from './check';
import { checkCli } from './check-cli';
import { checkEdit, compare } from './compare';
import {
  applyToFile,
  openDraft,
  saveAsSkill,
  settleChange,
  switchSource,
  testDraft,
} from './drafts';
import { getStarted, tryExample } from './example';
import { extendProject, takeNextStep } from './extend';
import { filter, find, setFilter } from './find';
import { tryHook } from './hooks';
import { importClipboard, importFiles, importSelection } from './import';
import {
  analyze,
  chooseToRecompose,
  exportSkill,
  recompose,
  showPassage,
  trimParts,
} from './improve';
import { finishIteration, iterate, showCandidate } from './iterate';
import { archive, changeDetails, open, remove } from './manage';
import * as projects from './manage-projects';
import { measureParts } from './measure';
import type { Target } from './pick-entries';
import { pause, resume, stop } from '../jobs/commands';
import { openDashboard } from './projects';
import { merge, retryResult } from './rerun';
import { rescore } from './rescore';
import { draftRubric } from './rubrics';
import { editTags, suggestTags } from './tags';
import { testTriggers } from './triggers';
import { compareVersions, restoreVersion } from './versions';
import { chatWithSkill, resumeChat } from './chat';
import { doctor } from './doctor';
import { manageProfiles } from './profiles';

type Handler = (host: Host, target: Target) => unknown;

const ALWAYS: Record<string, Handler> = {
  'assay.openDashboard': openDashboard,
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
  'assay.retryResult': retryResult,
  'assay.mergeShards': merge,
  'assay.rescore': rescore,
  'assay.probeJudge': probeJudge,
  'assay.headToHead': headToHead,
  'assay.analyze': analyze,
  'assay.measureParts': measureParts,
  'assay.testTriggers': testTriggers,
  'assay.trim': trimParts,
  'assay.recompose': chooseToRecompose,
  'assay.iterate': iterate,
  'assay.finishIteration': finishIteration,
  'assay.draft.write': recompose,
  'assay.draft.accept': (_, target) => settleChange(target, true),
  'assay.draft.reject': (_, target) => settleChange(target, false),
  'assay.draft.switchSource': switchSource,
  'assay.draft.test': testDraft,
  'assay.draft.save': saveAsSkill,
  'assay.draft.apply': applyToFile,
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
  'assay.extendBaseline': extendBaseline,
  'assay.draftRubric': draftRubric,
  'assay.exportBaseline': exportBaseline,
  'assay.restoreVersion': restoreVersion,
  'assay.editDetails': changeDetails,
  'assay.editTags': editTags,
  'assay.suggestTags': suggestTags,
  'assay.archive': (host, target) => archive(host, target, true),
  'assay.unarchive': (host, target) => archive(host, target, false),
  'assay.delete': remove,
};

export function registerCommands(host: Host): vscode.Disposable {
  const commands = Object.entries({ ...ALWAYS, ...WHEN_TRUSTED }).map(([id, handler]) =>
    vscode.commands.registerCommand(id, async (clicked?: unknown, selected?: unknown) => {
      const writes = id in WHEN_TRUSTED;
      if (writes && !isTrustedOrWarn()) return;
      try {
        await handler(host, {
          clicked,
          selected: Array.isArray(selected) && selected.length > 0 ? selected : [clicked],
        });
      } catch (error) {
        showFailure(host.log, error);
      }
      if (writes) host.refresh();
    }),
  );
  return vscode.Disposable.from(...commands);
}
