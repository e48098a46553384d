import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { NextStep, Proof, Report, VerdictKind } from '../../../src/editor/dashboard/protocol';
import { Button, Icon } from '../../base/controls';
import { signed } from '../../base/format';
import { CaseLink } from '../case/case-link';
import { act, CAN_ACT } from '../host';
import { FollowUpRow } from '../improve/follow-up';
import type { OnOpen } from '../shared';

const ICONS: Record<VerdictKind, string> = {
  winner: 'pass-filled',
  helps: 'thumbsup',
  hurts: 'thumbsdown',
  equivalent: 'law',
  undecided: 'question',
  incomplete: 'circle-large-outline',
};

const PROOF_LOOKS: Record<Proof['outcome'], VerdictKind> = {
  better: 'winner',
  no_worse: 'equivalent',
  worse: 'hurts',
  not_shown: 'undecided',
  incomplete: 'incomplete',
};

export function ProofCard({ proof, onOpen }: { proof: Proof; onOpen: OnOpen }): VNode {
  const { outcome, sentence, outdated, differences, next_step } = proof;
  const look = outdated ? 'undecided' : PROOF_LOOKS[outcome];
  return (
    <section class={`callout verdict ${look}`} aria-label={t`Verdict`}>
      <Icon name={ICONS[look]} />
      <div class="grow">
        <p>{sentence}</p>
        {differences && differences.cases.length > 0 && (
          <>
            <p class="faint">{t`The draft differs most from ${differences.label} on:`}</p>
            <ul class="plain" aria-label={t`The cases that differ most`}>
              {differences.cases.map(({ case_id, title, gap, why }) => (
                <li key={case_id}>
                  <CaseLink caseId={case_id} name={title} onOpen={onOpen} /> {signed(gap)}{' '}
                  <span class="faint">{why}</span>
                </li>
              ))}
            </ul>
          </>
        )}
        <FollowUpRow step={next_step} />
      </div>
    </section>
  );
}

export function VerdictCard({ report, onOpen }: { report: Report; onOpen: OnOpen }): VNode {
  const { verdict, project } = report;
  const others = verdict.differences.filter(
    ({ case_id }) => !verdict.much_worse.some((one) => one.case_id === case_id),
  );
  const isClose =
    verdict.gap && ['undecided', 'equivalent'].includes(verdict.kind) && !verdict.identical;
  return (
    <section class={`callout verdict ${verdict.kind}`} aria-label={t`Verdict`}>
      <Icon name={ICONS[verdict.kind]} />
      <div class="grow">
        <p>{verdict.sentence}</p>
        <Cases title={t`The cases that differ most`} cases={others} onOpen={onOpen} />
        {verdict.much_worse.length > 0 && <p>{t`Where it is much worse:`}</p>}
        <Cases title={t`Where it is much worse:`} cases={verdict.much_worse} onOpen={onOpen} />
        {verdict.choice && <p>{verdict.choice.sentence}</p>}
        {verdict.next_step && <Next step={verdict.next_step} />}
        {CAN_ACT && isClose && !project.read_only && (
          <div class="row actions">
            <Button icon="git-compare" label={t`Head-to-Head...`} onClick={act('headToHead')} />
            <span class="faint">{t`For a second opinion, have the judge compare the same answers side by side.`}</span>
          </div>
        )}
      </div>
    </section>
  );
}

function Cases({
  title,
  cases,
  onOpen,
}: {
  title: string;
  cases: Report['verdict']['differences'];
  onOpen: OnOpen;
}): VNode | null {
  if (cases.length === 0) return null;
  return (
    <ul class="plain" aria-label={title}>
      {cases.map(({ case_id, title, gap, why }) => (
        <li key={case_id}>
          <CaseLink caseId={case_id} name={title} onOpen={onOpen} /> {signed(gap)}{' '}
          <span class="faint">{why}</span>
        </li>
      ))}
    </ul>
  );
}

const STEP_LABELS = {
  cases: t`Add Cases...`,
  repeats: t`Add Repeats...`,
  harder: t`Write Harder Cases...`,
};

function Next({ step: { kind, sentence } }: { step: NextStep }): VNode {
  return (
    <div class="row actions">
      {CAN_ACT && kind !== 'accept' && (
        <Button icon="add" label={STEP_LABELS[kind]} look="primary" onClick={act('nextStep')} />
      )}
      <span class="grow">{sentence}</span>
    </div>
  );
}
