import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import type {
  Activity,
  IterationReport,
  Report,
  TabView,
} from '../../../src/editor/dashboard/protocol';
import { Button, Icon, Notice, Section } from '../../base/controls';
import { money } from '../../base/format';
import { act, send } from '../host';
import { spending, USERS_OWN_DOING } from '../shared';
import { DraftList } from './draft-list';
import { FamilyTree, WorseCases } from './family-tree';
import { ScoreCurve } from './score-curve';

type Props = Extract<TabView, { tab: 'iterate' }> & {
  project: Report['project'];
  activity: Activity;
};

export function IterateTab({
  iteration,
  drafts,
  isReady,
  tooEasy,
  project,
  activity,
}: Props): VNode {
  if (!iteration)
    return <Welcome isReady={isReady && activity === 'idle'} tooEasy={tooEasy} project={project} />;
  const { halt, cases, sealed, usage, budget_usd, mode } = iteration;
  return (
    <>
      <Finding iteration={iteration} activity={activity} />
      {halt && !USERS_OWN_DOING.includes(halt.code) && (
        <Notice level="warning">{halt.message}</Notice>
      )}
      <DraftList drafts={drafts} />
      {sealed.worse.length > 0 && (
        <Section
          title={t`Held-back cases that got worse`}
          hint={t`Each was answered only once, so some of these may be chance.`}
        >
          <WorseCases cases={sealed.worse} />
        </Section>
      )}
      <Section
        title={t`The search`}
        hint={t`The best version was picked on these scores, so they make it look better than it is. Trust only the final test on the held-back cases, which the model that edits never sees.`}
      >
        <p class="faint">{t`${term(mode)} search · ${cases.training} cases to learn from and ${cases.validation} to choose between versions · ${spending(usage, project)}, of a budget of ${money(budget_usd)}`}</p>
        <ScoreCurve iteration={iteration} />
      </Section>
      <Section
        title={t`Versions tried`}
        hint={t`Each is listed under the version that it was made from. Open one to see the edit.`}
      >
        <FamilyTree candidates={iteration.candidates} />
      </Section>
    </>
  );
}

function Welcome({
  isReady,
  tooEasy,
  project,
}: Pick<Props, 'isReady' | 'tooEasy' | 'project'>): VNode {
  const what = project.kind === 'triggers' ? t`the skill's description` : t`the best skill`;
  const offersHarder = isReady && tooEasy !== undefined;
  return (
    <>
      {offersHarder && (
        <section class="callout verdict undecided" aria-label={t`Finding`}>
          <Icon name="question" />
          <div class="grow">
            <p>{tooEasy}</p>
            <div class="row actions">
              <Button
                icon="add"
                label={t`Write Harder Cases...`}
                look="primary"
                onClick={act('harderCases')}
              />
            </div>
          </div>
        </section>
      )}
      <Section title={t`Iterate to a better skill`}>
        <p class="claim">{t`A model edits ${what} where it failed. Each edit is tested, and kept only if it scores better. At the end, the best version and your best original answer the held-back cases, which the model that edits never sees. Only that final test shows whether the gain is real.`}</p>
        <div class="row actions">
          <Button
            icon="rocket"
            label={t`Iterate...`}
            look={offersHarder ? 'secondary' : 'primary'}
            disabled={!isReady}
            onClick={act('iterate')}
          />
          <span class="faint">
            {isReady
              ? t`You see the cost first. No file of yours changes until you apply the result.`
              : t`The project has to finish first.`}
          </span>
        </div>
      </Section>
    </>
  );
}

function Finding({
  iteration,
  activity,
}: {
  iteration: IterationReport;
  activity: Activity;
}): VNode {
  const { sentence, progress, status, stop_reason, sealed, best } = iteration;
  const isDone = status === 'completed';
  const isStopped = !isDone && status !== 'running' && activity === 'idle';
  const [look, icon] = sealed.improved
    ? ['winner', 'pass-filled']
    : isDone
      ? ['undecided', 'question']
      : ['incomplete', 'circle-large-outline'];
  const { draft } = best;
  const proof = sealed.project_id;
  return (
    <section class={`callout verdict ${look}`} aria-label={t`Verdict`}>
      <Icon name={icon} />
      <div class="grow">
        <p>{sentence}</p>
        <p class="faint">{progress}</p>
        <div class="row actions">
          {isDone && draft !== null && (
            <Button
              icon="diff"
              label={t`Review the Best Version`}
              look={sealed.improved ? 'primary' : 'secondary'}
              onClick={() => send({ type: 'draft', number: draft })}
            />
          )}
          {isDone && proof !== null && (
            <Button
              icon="beaker"
              label={t`Open the Final Test`}
              onClick={() => send({ type: 'project', id: proof })}
            />
          )}
          {isDone && <Button icon="rocket" label={t`Iterate Again...`} onClick={act('iterate')} />}
          {isStopped && (
            <Button
              icon="debug-continue"
              label={t`Resume`}
              look="primary"
              onClick={act('iterate')}
            />
          )}
          {!stop_reason && (isStopped || activity === 'running') && (
            <Button
              icon="check"
              label={t`End the Search and Test the Best Version...`}
              onClick={act('finishIteration')}
            />
          )}
        </div>
      </div>
    </section>
  );
}
