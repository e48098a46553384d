import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { DraftSummary } from '../../../src/editor/dashboard/protocol';
import { Section } from '../../base/controls';
import { shortDate } from '../../base/format';
import { send } from '../host';

export function DraftList({ drafts }: { drafts: DraftSummary[] }): VNode | null {
  if (drafts.length === 0) return null;
  return (
    <Section title={t`Drafts`}>
      <ul class="plain">
        {drafts.map(({ number, tokens, created_at, missing, status }) => (
          <li key={number}>
            <button
              type="button"
              class="link"
              onClick={() => send({ type: 'draft', number })}
            >{t`Draft ${number}`}</button>{' '}
            {status}
            <span class="faint">
              {' · '}
              {t`${tokens} tokens · ${shortDate(created_at)}`}
              {missing.length > 0 &&
                t` · leaves out ${missing.length} of the passages that you chose to keep`}
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
