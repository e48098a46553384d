import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { FollowUp } from '../../../src/editor/dashboard/protocol';
import { Button } from '../../base/controls';
import { act, CAN_ACT } from '../host';

const BUTTONS: Record<Exclude<FollowUp['kind'], 'keep'>, { icon: string; label: string }> = {
  queries: { icon: 'add', label: t`Add Queries...` },
  iterate: { icon: 'rocket', label: t`Improve the Description...` },
  trim: { icon: 'diff-removed', label: t`Trim as Suggested` },
  compare: { icon: 'beaker', label: t`Compare with No Skill...` },
  harder: { icon: 'add', label: t`Write Harder Cases...` },
  cases: { icon: 'add', label: t`Add Cases...` },
  test: { icon: 'beaker', label: t`Test Again...` },
  review: { icon: 'diff', label: t`Review the Draft` },
  apply: { icon: 'check', label: t`Apply the Draft...` },
  undo: { icon: 'discard', label: t`Undo Apply` },
};

export function FollowUpRow({ step }: { step: FollowUp | null | undefined }): VNode | null {
  if (!step) return null;
  return (
    <div class="row actions">
      {CAN_ACT && step.kind !== 'keep' && (
        <Button {...BUTTONS[step.kind]} look="primary" onClick={act('followUp')} />
      )}
      <span class="grow">{step.sentence}</span>
    </div>
  );
}
