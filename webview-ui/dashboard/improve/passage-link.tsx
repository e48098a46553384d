import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { Segment } from '../../../src/editor/dashboard/protocol';
import { send } from '../host';

/** Opens a skill at these lines. */
export function PassageLink({
  variant,
  label,
  lines,
}: {
  variant?: string;
  label?: string;
  lines: Segment['lines'];
}): VNode {
  const [first, last] = lines;
  const where = first === last ? t`line ${first}` : t`lines ${first}–${last}`;
  return (
    <button
      type="button"
      class="link number"
      onClick={() => send({ type: 'passage', variant, lines })}
    >
      {label ? `${label}, ${where}` : where}
    </button>
  );
}
