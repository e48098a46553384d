import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { AnswerDetail } from '../../../src/editor/dashboard/protocol';
import { Markdown } from '../../base/markdown';
import { Prose } from '../../base/prose';

/** The turns of a conversation, each under its speaker. */
export function Messages({
  label,
  turns,
  isRaw,
}: {
  label: string;
  turns: AnswerDetail['conversation'];
  isRaw?: boolean;
}): VNode {
  return (
    <ol class="messages" aria-label={label}>
      {turns.map(({ role, content, simulated }, position) => (
        <li key={position} class={role}>
          <h4>{role === 'assistant' ? 'Claude' : simulated ? t`Simulated user` : t`User`}</h4>
          {role === 'user' || isRaw ? <Prose text={content} /> : <Markdown text={content} />}
        </li>
      ))}
    </ol>
  );
}
