import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';

/** The heads that several tables share, each with its meaning. */
export function RangeHead(): VNode {
  const meaning = t`Where the true score most likely lies (95% sure). More cases make the range narrower.`;
  return <th class="number" title={meaning}>{t`Likely range`}</th>;
}

export function GainHead({ isShort }: { isShort?: boolean }): VNode {
  const meaning = t`How many points better than the same cases with no skill. In brackets is the likely range (95% sure): if it includes 0, the difference may be luck.`;
  return (
    <th class="number" title={meaning}>
      {isShort ? t`Gain` : t`Gain over no skill`}
    </th>
  );
}
