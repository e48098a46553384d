import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { SkillStanding } from '../../src/editor/overview/protocol';
import { Button, Icon } from '../base/controls';
import { send } from './host';

export function UsageCell({ usage }: Pick<SkillStanding, 'usage'>): VNode {
  if (!usage) return <td />;
  const { uses, by_claude, by_command, interrupted, last_used_at, offered_in, listing_tokens } =
    usage;
  if (uses === 0 && offered_in === 0)
    return <td class="usage faint">{t`Claude was never offered it`}</td>;
  const details = [
    by_claude > 0 && t`${by_claude} chosen by Claude`,
    by_command > 0 && t`${by_command} by slash command`,
    interrupted > 0 && t`${interrupted} interrupted by you`,
    last_used_at && t`last on ${last_used_at.slice(0, 10)}`,
    listing_tokens > 0 && t`its listing takes ${plural(listing_tokens, 'token')} in each session`,
  ];
  return (
    <td class="usage">
      {uses > 0 ? (
        plural(uses, 'time')
      ) : (
        <strong>
          <Icon name="warning" /> {t`Never`}
        </strong>
      )}
      <div class="faint">{details.filter(Boolean).join(' · ')}</div>
    </td>
  );
}

/** What the column is based on, and the ways to read it again. */
export function UsageSource({ usage }: { usage: string | undefined }): VNode {
  const read = (allProjects: boolean) => (): void => send({ type: 'readUsage', allProjects });
  return (
    <div class="usage-source">
      <p class="faint">
        {usage ??
          t`Your Claude Code sessions can show which skills you really use. Reading them is free, and nothing leaves this machine.`}
      </p>
      <div class="row">
        <Button icon="history" label={t`Read This Project's Usage`} onClick={read(false)} />
        <Button icon="history" label={t`Read All Projects' Usage`} onClick={read(true)} />
      </div>
    </div>
  );
}
