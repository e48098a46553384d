import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { Activity, Report } from '../../src/editor/dashboard/protocol';
import { Badge, Button, Icon, Meter, Notice } from '../base/controls';
import { act, CAN_ACT } from './host';
import { spending, USERS_OWN_DOING } from './shared';

const STATUS: Record<Report['project']['status'] | 'pausing', string> = {
  pending: t`Not started`,
  running: t`Running`,
  pausing: t`Pausing: waiting for the calls that have already started`,
  paused: t`Paused`,
  interrupted: t`Stopped`,
  completed: t`Completed`,
};

function raceFact({ rounds, closed, over }: NonNullable<Report['project']['race']>): string {
  if (!over) return t`a race (losing skills are dropped early), round ${closed + 1} of ${rounds}`;
  return closed < rounds
    ? t`a race (losing skills are dropped early), settled in round ${closed} of ${rounds}`
    : t`a race (losing skills are dropped early)`;
}

export function Header({
  report,
  activity,
  step,
  waiting,
  unfinished,
}: {
  report: Report;
  activity: Activity;
  step?: string | undefined;
  waiting?: string | undefined;
  unfinished?: string | undefined;
}): VNode {
  const { project, progress, usage, reused } = report;
  const spared = reused.answers + reused.gradings;
  // "$0.00" would read as the price of all that was done in the project.
  const isAllReused = spared > 0 && usage.calls === 0;
  const status = activity === 'idle' ? project.status : activity;
  const busy = status === 'running' || status === 'pausing';
  const reason = busy ? null : project.stop_reason;
  const times = project.judge_samples > 1 ? t` ${project.judge_samples} times` : '';
  const facts = [
    project.baselines.join(', '),
    project.read_only || project.kind === 'triggers'
      ? project.model
      : t`${project.model}, judged${times} by ${project.judge_model}`,
    project.mode === 'agent' && t`agent mode`,
    project.rescored_from && t`answers from ${project.rescored_from.name}`,
    project.race && raceFact(project.race),
    project.extensions.length > 0 &&
      (project.extensions.length === 1
        ? t`extended once`
        : t`extended ${project.extensions.length} times`),
    project.repeats > 1 && t`${project.repeats} answers to each case`,
    !project.read_only &&
      !isAllReused &&
      t`for these scores: ${spending(usage, project)}` +
        (usage.list_price_equivalent ? t` at list prices` : '') +
        (usage.cost_guessed ? t` (estimated by Claude Code)` : ''),
    spared > 0 &&
      (isAllReused
        ? t`these scores reuse ${plural(spared, 'call')} from earlier projects`
        : t`${spared} more reused from earlier projects`),
  ];
  return (
    <header>
      <div class="row title">
        <h1>{project.name}</h1>
        {project.rescored_from && <Badge>{t`Rescored`}</Badge>}
        {project.simulated && <Badge>{t`Simulated: not a real model`}</Badge>}
        {project.read_only && <Badge>{t`From SkillManager: read-only`}</Badge>}
        <span class="grow" />
        {CAN_ACT && <Actions report={report} activity={activity} />}
      </div>
      <p class="faint">{facts.filter(Boolean).join(' · ')}</p>
      {step !== undefined && (
        <div class="row progress">
          <Icon name="sync" spin />
          <span role="status">{status === 'pausing' ? STATUS.pausing : step}</span>
        </div>
      )}
      {status !== 'completed' && step === undefined && (
        <div class="row progress">
          {busy && <Icon name="sync" spin />}
          <span role="status">{STATUS[status]}</span>
          <span
            class="grow"
            role="progressbar"
            aria-label={t`Results scored`}
            aria-valuenow={progress.done}
            aria-valuemax={progress.total}
          >
            <Meter share={progress.done / (progress.total || 1)} muted={!busy} />
          </span>
          <span class="faint">{t`${progress.done} of ${progress.total}`}</span>
        </div>
      )}
      {waiting && <Notice level="info">{waiting}</Notice>}
      {unfinished && activity === 'idle' && (
        <div class="row progress">
          <Icon name="debug-pause" />
          <span role="status">{unfinished}</span>
          <Button icon="debug-continue" label={t`Resume`} onClick={act('iterate')} />
        </div>
      )}
      {reason && !USERS_OWN_DOING.includes(reason.code) && (
        <Notice level="warning">{reason.message}</Notice>
      )}
    </header>
  );
}

function Actions({
  report: { project, progress },
  activity,
}: {
  report: Report;
  activity: Activity;
}): VNode {
  const status = activity === 'idle' ? project.status : activity;
  const busy = status === 'running' || status === 'pausing';
  return (
    <>
      {!busy && progress.done > 0 && project.kind !== 'segments' && (
        <Button icon="export" label={t`Export...`} onClick={act('exportReport')} />
      )}
      {activity === 'running' && (
        <Button icon="debug-pause" label={t`Pause`} onClick={act('pause')} />
      )}
      {activity !== 'idle' && <Button icon="debug-stop" label={t`Stop`} onClick={act('stop')} />}
      {status === 'completed' && project.kind === 'comparison' && !project.read_only && (
        <Button icon="add" label={t`Extend...`} onClick={act('extend')} />
      )}
      {!busy &&
        !project.read_only &&
        (progress.done < progress.total || project.race?.over === false) && (
          <Button
            icon="debug-continue"
            label={status === 'pending' ? t`Run` : t`Resume`}
            look="primary"
            onClick={act('resume')}
          />
        )}
    </>
  );
}
