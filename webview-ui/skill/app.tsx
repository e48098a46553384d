import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { SkillContent } from '../../src/editor/skill-page/protocol';
import { Button, Icon, Notice } from '../base/controls';
import { Drafts, Rules, Versions } from './history';
import { asking, useHost } from './host';
import './skill.css';
import { Standing, Usage } from './standing';

export function App(): VNode {
  const message = useHost();
  if (!message) return <p class="faint" role="status">{t`Loading…`}</p>;
  if (message.type === 'failure') return <Notice level="error">{message.message}</Notice>;

  const { standing, description, path, step, next } = message;
  const isBusy = step !== undefined;
  return (
    <>
      <header>
        <div class="row title">
          <h1 class="grow">{standing.name}</h1>
          <Button
            icon="checklist"
            label={t`Check...`}
            disabled={isBusy}
            onClick={asking({ type: 'check' })}
          />
          <Button icon="beaker" label={t`Compare...`} onClick={asking({ type: 'compare' })} />
          <Button
            icon="rocket"
            label={t`Improve...`}
            disabled={isBusy}
            onClick={asking({ type: 'improve' })}
          />
        </div>
        <p class="faint description">{description}</p>
        <button type="button" class="link" onClick={asking({ type: 'open' })}>
          {path ?? t`Open its text`}
        </button>
      </header>
      {isBusy ? <Running step={step} /> : <Next {...next} />}
      <Standing skill={standing} />
      {message.hasUsage && <Usage usage={standing.usage} />}
      <Rules {...message} />
      <Drafts {...message} />
      <Versions {...message} />
    </>
  );
}

function Next({ sentence, button }: SkillContent['next']): VNode {
  return (
    <section class="callout next" aria-label={t`What to do next`}>
      <h2>{t`What to do next`}</h2>
      <p role="status">{sentence}</p>
      {button && (
        <div class="row actions">
          <Button
            icon="arrow-right"
            label={button}
            look="primary"
            onClick={asking({ type: 'next' })}
          />
        </div>
      )}
    </section>
  );
}

function Running({ step }: { step: string }): VNode {
  return (
    <section class="callout next" aria-label={t`Running`}>
      <h2>
        <Icon name="sync" spin /> {t`Running`}
      </h2>
      <p role="status">{step}</p>
      <div class="row actions">
        <Button icon="debug-pause" label={t`Pause`} onClick={asking({ type: 'pause' })} />
        <Button icon="debug-stop" label={t`Stop`} onClick={asking({ type: 'stop' })} />
      </div>
    </section>
  );
}
