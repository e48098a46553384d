import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { DashboardTab, DashboardUpdate } from '../../src/editor/dashboard/protocol';
import { Notice } from '../base/controls';
import { Tabs } from '../base/tabs';
import { AnalysisTab } from './improve/analysis-tab';
import './audit/audit.css';
import { CaseSheet } from './case/case-sheet';
import { EnvironmentTab } from './environment-tab';
import { useGrid } from './results/grid-view';
import { Header } from './header';
import { Health } from './audit/health';
import { send, useHost } from './host';
import './improve/improve.css';
import { IterateTab } from './improve/iterate-tab';
import './improve/iterate.css';
import { JudgeTab } from './audit/judge-tab';
import { PartsTab } from './improve/parts-tab';
import { RecomposeTab } from './improve/recompose-tab';
import { Results } from './results/results';
import type { Opened } from './shared';
import { TriggersTab } from './results/triggers-tab';
import { RulesTab } from './improve/rules-tab';

const TITLES: Record<DashboardTab, string> = {
  results: t`Results`,
  analysis: t`Analysis`,
  rules: t`Rules`,
  recompose: t`Recompose`,
  iterate: t`Iterate`,
  parts: t`Parts`,
  triggers: t`Triggers`,
  judge: t`Judge`,
  baseline: t`Baseline`,
  environment: t`Environment`,
};

/** What each tab shows, and what to do there. */
const INTROS: Record<DashboardTab, string> = {
  results: t`This tab shows how the skills scored on the same cases. Read the verdict first, and then open a score under Cases to see why.`,
  analysis: t`This tab shows why one skill did better than another. Analyze the differences, and then choose what to keep in a new draft.`,
  rules: t`This tab shows which of a skill's rules Claude follows. Check the rules, and then take the steps that it offers for those that do nothing.`,
  recompose: t`This tab combines the best passages of your skills into one new draft. Tick what must stay, and then choose Recompose.`,
  iterate: t`This tab searches for a better version of a skill, one edit at a time. When the search has ended, review the best version and decide whether to apply it.`,
  parts: t`This tab shows which parts of the skill raise its score and which lower it. A part that hurts or is not needed has a box: tick those that you want to remove, and then choose Trim.`,
  triggers: t`This tab shows whether Claude loads the skill for the right requests, called queries here. If it gets some wrong, improve the skill's description.`,
  judge: t`This tab checks the judge, which is the model that grades the answers. If you doubt a score, grade a few answers yourself and see whether it agrees.`,
  baseline: t`This tab shows weak spots in the baseline, which is your set of test cases. Fix or replace the cases that it lists, so that the next comparison tells you more.`,
  environment: t`This tab shows exactly what was tested, and how. Look here when two runs give different results.`,
};

export function App(): VNode {
  const message = useHost();
  if (!message) return <p class="faint" role="status">{t`Loading…`}</p>;
  if (message.type === 'failure') return <Notice level="error">{message.message}</Notice>;

  return <Dashboard {...message} />;
}

function Dashboard({
  report,
  activity,
  step,
  waiting,
  unfinished,
  tabs,
  mainTabs,
  tab,
  view,
  detail,
}: Extract<DashboardUpdate, { type: 'report' }>): VNode {
  const [opened, setOpened] = useState<Opened>();
  const grid = useGrid(report);
  const weakSpots = report.health.length;
  const open = (next: Opened | undefined): void => {
    setOpened(next);
    send({ type: 'show', caseId: next?.caseId });
  };
  return (
    <>
      <Header
        report={report}
        activity={activity}
        step={step}
        waiting={waiting}
        unfinished={tab === 'iterate' ? undefined : unfinished}
      />
      {tabs.length > 1 && (
        <Tabs
          tabs={tabs.map((id) => ({
            id,
            title: TITLES[id],
            badge: id === 'baseline' && weakSpots > 0 ? plural(weakSpots, 'weak spot') : undefined,
            isExtra: !mainTabs.includes(id),
          }))}
          open={tab}
          onOpen={(next) => send({ type: 'tab', tab: next })}
        />
      )}
      <div role="tabpanel" aria-label={TITLES[tab]}>
        <p class="faint actions">{INTROS[tab]}</p>
        {view.tab === 'results' && (
          <Results report={report} proof={view.proof} grid={grid} onOpen={open} />
        )}
        {view.tab === 'analysis' && <AnalysisTab {...view} report={report} onOpen={open} />}
        {view.tab === 'rules' && <RulesTab {...view} page={report} onOpen={open} />}
        {view.tab === 'recompose' && <RecomposeTab {...view} />}
        {view.tab === 'iterate' && (
          <IterateTab {...view} project={report.project} activity={activity} />
        )}
        {view.tab === 'parts' && <PartsTab {...view} />}
        {view.tab === 'triggers' && view.found && (
          <TriggersTab found={view.found} next={view.next} report={report} onOpen={open} />
        )}
        {view.tab === 'judge' && <JudgeTab {...view} project={report.project} onOpen={open} />}
        {view.tab === 'baseline' && <Health report={report} onOpen={open} />}
        {view.tab === 'environment' && <EnvironmentTab {...view} onOpen={open} />}
        {view.tab === 'unavailable' && <Notice level="info">{view.message}</Notice>}
      </div>
      {opened && detail && (
        <CaseSheet
          report={report}
          detail={detail}
          rows={tab === 'results' ? grid.rows : report.cases}
          focus={opened.variant}
          onOpen={open}
        />
      )}
    </>
  );
}
