import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { RuleFinding, SkillContent } from '../../src/editor/skill-page/protocol';
import { Icon, Notice, Section } from '../base/controls';
import { figure, shortDate } from '../base/format';
import { asking } from './host';

const RULE_ICONS: Record<RuleFinding, string> = {
  works: 'pass',
  ignored: 'error',
  unneeded: 'dash',
  unexercised: 'circle-large-outline',
  unclear: 'question',
};

export function Rules({ rules, areRulesStale, standing: { lift } }: SkillContent): VNode {
  return (
    <Section
      title={t`Which of its rules work?`}
      hint={t`A rule works if the skill gets Claude to follow it. That alone does not make the answers better.`}
    >
      {areRulesStale && (
        <Notice level="info">{t`The skill has been edited since its rules were checked.`}</Notice>
      )}
      {rules.length === 0 ? (
        <p>
          {lift
            ? t`Its rules have not been checked yet.`
            : t`Once it has been run against no skill, its rules can be checked.`}{' '}
          {lift && (
            <button type="button" class="link" onClick={asking({ type: 'checkRules' })}>
              {t`Check its rules...`}
            </button>
          )}
        </p>
      ) : (
        <ul class="entries">
          {rules.map(({ text, finding, name, note }) => (
            <li key={text}>
              <span class={`lead finding ${finding}`}>
                <Icon name={RULE_ICONS[finding]} /> {name}
              </span>
              <div>
                {text}
                <div class="faint">{note}</div>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

export function Drafts({ drafts }: SkillContent): VNode {
  return (
    <Section
      title={t`Drafts`}
      hint={t`A draft is a new version that changes nothing until you apply it.`}
    >
      {drafts.length === 0 && <p>{t`There are none yet. Improve writes one.`}</p>}
      <ul class="entries">
        {drafts.map(({ file, title, created_at, status }) => (
          <li key={file}>
            <button type="button" class="link" onClick={asking({ type: 'review', file })}>
              {title}
            </button>
            <span class="faint">
              {status} · {shortDate(created_at)}
            </span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function Versions({ versions }: SkillContent): VNode {
  return (
    <Section title={t`Versions`}>
      {versions.length === 0 && <p>{t`A version is kept each time that it is tested.`}</p>}
      <ul class="entries">
        {versions.map(({ version, summary, score }, index) => (
          <li key={version}>
            <span class="lead">{version}</span>
            <span>
              <span class="faint">
                {[summary, score !== undefined && t`scored ${figure(score)}`]
                  .filter(Boolean)
                  .join(' · ')}
              </span>{' '}
              {index < versions.length - 1 && (
                <button type="button" class="link" onClick={asking({ type: 'changes', version })}>
                  {t`Show what changed`}
                </button>
              )}
            </span>
          </li>
        ))}
      </ul>
      {versions.length > 1 && (
        <button type="button" class="link" onClick={asking({ type: 'restore' })}>
          {t`Restore a version...`}
        </button>
      )}
    </Section>
  );
}
