import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { OverviewTab } from '../../src/editor/overview/protocol';
import { Button, Icon, Notice } from '../base/controls';
import { Tabs } from '../base/tabs';
import { send, useHost } from './host';
import { Leaderboard } from './leaderboard';
import './overview.css';
import { Standings } from './standings';

const TITLES: Record<OverviewTab, string> = { skills: t`My skills`, leaderboard: t`Leaderboard` };

const INTROS: Record<OverviewTab, string> = {
  skills: t`This tab shows whether each of your skills makes Claude's answers better. Check those that are untested, and then take the next step in each row.`,
  leaderboard: t`This tab ranks the skills that answered the same cases, from all your projects. Open a skill to see its results, and rerun any that is stale (changed since it was tested).`,
};

export function App(): VNode {
  const message = useHost();
  if (!message) return <p class="faint" role="status">{t`Loading…`}</p>;
  if (message.type === 'failure') return <Notice level="error">{message.message}</Notice>;

  const { tab, filter, problems, step, unfinished } = message;
  return (
    <>
      <header>
        <div class="row title">
          <h1 class="grow">{t`Which skills are worth keeping?`}</h1>
          {step === undefined ? (
            <Button
              icon="checklist"
              label={t`Check My Skills...`}
              look="primary"
              onClick={() => send({ type: 'check' })}
            />
          ) : (
            <>
              <Button icon="debug-pause" label={t`Pause`} onClick={() => send({ type: 'pause' })} />
              <Button icon="debug-stop" label={t`Stop`} onClick={() => send({ type: 'stop' })} />
            </>
          )}
        </div>
        {step !== undefined && (
          <div class="row progress">
            <Icon name="sync" spin />
            <span role="status">{step}</span>
          </div>
        )}
        {unfinished && (
          <div class="row progress">
            <Icon name="debug-pause" />
            <span role="status">{unfinished}</span>
            <Button
              icon="debug-continue"
              label={t`Resume`}
              onClick={() => send({ type: 'resume' })}
            />
          </div>
        )}
      </header>
      <Tabs
        tabs={(['skills', 'leaderboard'] as const).map((id) => ({ id, title: TITLES[id] }))}
        open={tab}
        onOpen={(next) => send({ type: 'show', tab: next, filter })}
      />
      <div role="tabpanel" aria-label={TITLES[tab]}>
        <p class="faint actions">{INTROS[tab]}</p>
        {tab === 'skills' ? <Standings {...message} /> : <Leaderboard {...message} />}
        {problems.map((problem) => (
          <Notice key={problem} level="warning">
            {problem}
          </Notice>
        ))}
      </div>
    </>
  );
}
