import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import { plural } from '../../../src/base/text';
import type { AgentDetail, TimelineStep } from '../../../src/editor/dashboard/protocol';
import { Badge, Icon, Notice } from '../../base/controls';
import { CAN_ACT } from '../host';
import './timeline.css';
import type { Supply } from '../../../src/editor/dashboard/protocol';
import { oneLine } from '../../../src/base/text';
import { listOf } from '../../../src/base/text';

const TOOL_ICONS: Record<string, string> = {
  Skill: 'sparkle',
  Bash: 'terminal',
  Read: 'file',
  Write: 'new-file',
  Edit: 'edit',
  Glob: 'search',
  Grep: 'search',
};
const CHANGES = {
  added: 'diff-added',
  changed: 'diff-modified',
  deleted: 'diff-removed',
  too_large: 'warning',
};

/** What an agent did: what was denied it, the files that it changed, and each step. */
export function AgentWork({
  agent: { skill, turns, denials, unanswered, changes, gate_passed, timeline },
  onOpenFile,
  onSupply,
}: {
  agent: AgentDetail;
  onOpenFile: (path: string) => void;
  onSupply: ((supply: Supply) => void) | undefined;
}): VNode {
  const offer = (words: string, supply: Supply): VNode | undefined =>
    onSupply && (
      <button type="button" class="link" onClick={() => onSupply(supply)}>
        {words}
      </button>
    );
  return (
    <>
      {skill === 'missed' && <Notice level="warning">{t`Claude did not load the skill.`}</Notice>}
      {skill === 'failed' && (
        <Notice level="warning">{t`Claude chose the skill, and it failed to load.`}</Notice>
      )}
      {gate_passed === false && (
        <Notice level="warning">{t`Its Stop hook still failed at the end.`}</Notice>
      )}
      {denials.map(({ what, reason, hosts = [] }, position) => (
        <Notice key={position} level="warning">
          {t`Denied:`} <code>{what}</code>. {reason}{' '}
          {hosts.length > 0 && offer(t`Allow ${listOf(hosts)} for the next run`, { hosts })}
        </Notice>
      ))}
      {unanswered.map((call, position) => (
        <Notice key={position} level="warning">
          {t`No stand-in (a fake tool with a fixed reply) matched this call:`}{' '}
          <code>{oneLine(`${call.command ?? call.tool ?? ''} ${call.arguments}`)}</code>.{' '}
          {offer(t`Add a stand-in`, { call })}
        </Notice>
      ))}
      <section aria-label={t`Changed files`}>
        <h4>{changes.length > 0 ? t`Changed files` : t`No files changed`}</h4>
        {changes.map(({ path, change }) => (
          <div class="row" key={path}>
            <Icon
              name={CHANGES[change]}
              label={change === 'too_large' ? t`too large` : term(change)}
            />
            {change === 'too_large' ? (
              <span class="clip">{t`${path} (too large to keep)`}</span>
            ) : !CAN_ACT ? (
              <span class="clip">{path}</span>
            ) : (
              <button type="button" class="link clip" onClick={() => onOpenFile(path)}>
                {path}
              </button>
            )}
          </div>
        ))}
      </section>
      <section aria-label={t`Timeline`}>
        <h4>
          {t`Timeline`}{' '}
          <span class="faint">
            {plural(turns, 'turn')}
            {skill === 'given' && t`, with the skill loaded from the start`}
          </span>
        </h4>
        <ol class="timeline">
          {timeline.map((step, position) => (
            <Step key={position} step={step} />
          ))}
        </ol>
      </section>
    </>
  );
}

interface Look {
  icon: string;
  title: string;
  subject: string;
  badges: (string | false | undefined)[];
  /** Shown when the step is opened. */
  texts: string[];
}

function lookOf(step: TimelineStep): Look {
  if (step.kind === 'tool') {
    const { tool, subject, input, output, status, denial, approved, by_subagent, stand_in } = step;
    const fields = Object.entries(input).map(
      ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
    );
    return {
      icon: denial ? 'circle-slash' : (TOOL_ICONS[tool] ?? 'tools'),
      title: tool,
      subject,
      badges: [
        by_subagent && t`subagent`,
        stand_in && t`stand-in`,
        approved && t`approved`,
        status !== 'done' && term(status),
      ],
      texts: [fields.join('\n'), output],
    };
  }
  if (step.kind === 'hook') {
    const { name, exit_code, blocked, feedback } = step;
    const verdict = blocked
      ? name.startsWith('Post')
        ? t`sent to Claude`
        : t`blocked`
      : exit_code === null && t`passed`;
    return {
      icon: 'plug',
      title: name,
      subject: feedback,
      badges: [exit_code !== null && t`exit ${exit_code}`, verdict],
      texts: [feedback],
    };
  }
  const icon = { text: 'comment', notice: 'info', user: 'account' }[step.kind];
  return {
    icon,
    title: step.kind === 'user' ? t`User` : '',
    subject: step.text.slice(0, 200),
    badges: [],
    texts: [step.text],
  };
}

function Step({ step }: { step: TimelineStep }): VNode {
  const { icon, title, subject, badges, texts } = lookOf(step);
  return (
    <li>
      <details>
        <summary class="row">
          <Icon name={icon} />
          {title && (
            <b class="clip" title={title}>
              {title}
            </b>
          )}
          <span class="grow clip faint">{subject}</span>
          {badges.map((badge) => badge && <Badge key={badge}>{badge}</Badge>)}
          <span class="faint number">{(step.at_ms / 1000).toFixed(1)} s</span>
        </summary>
        {texts.map(
          (text, position) =>
            text.trim() && (
              <pre key={position} class="output" tabIndex={0}>
                {text.trimEnd()}
              </pre>
            ),
        )}
      </details>
    </li>
  );
}
