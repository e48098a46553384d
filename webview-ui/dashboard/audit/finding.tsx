import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { AuditFinding } from '../../../src/editor/dashboard/protocol';
import { Icon } from '../../base/controls';

const STATUSES: Record<AuditFinding['status'], [icon: string, label: string]> = {
  good: ['pass', t`Fine`],
  warning: ['warning', t`Warning`],
  unknown: ['question', t`Not known`],
};

export function Finding({ title, status, sentence }: AuditFinding & { title: string }): VNode {
  const [icon, label] = STATUSES[status];
  return (
    <div class={`finding ${status}`} role="group" aria-label={title}>
      <Icon name={icon} label={label} />
      <h3>{title}</h3>
      <p class={status === 'unknown' ? 'faint' : undefined}>{sentence}</p>
    </div>
  );
}
