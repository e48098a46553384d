import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import { listOf } from '../../../src/base/text';
import type { AnswerDetail, CheckDetail, Supply } from '../../../src/editor/dashboard/protocol';
import { Badge, Button, Icon, Notice } from '../../base/controls';
import { shortDate } from '../../base/format';
import { Prose } from '../../base/prose';
import { FLAGS, STATES } from '../shared';
import { ScoreForm } from './score-form';
import { AgentWork } from './timeline';

interface Props {
  answer: AnswerDetail;
  title: string;
  /** Its output, in the form that the user has chosen. */
  children: ComponentChildren;
  /** A trigger test has no score to show: its check says whether the choice was right. */
  isScored: boolean;
  focused: boolean;
  /** Absent where scores cannot be changed. */
  onOverride: ((override: AnswerDetail['override']) => void) | undefined;
  onOpenFile: (path: string) => void;
  onSupply: ((supply: Supply) => void) | undefined;
  /** Absent while the project cannot be run. */
  onRetry: (() => void) | undefined;
}

const whole = (value: number | null): string => value?.toFixed(0) ?? '';

/** One answer, with each part of its score below it. */
export function Answer({
  answer,
  title,
  children,
  isScored,
  focused,
  onOverride,
  onOpenFile,
  onSupply,
  onRetry,
}: Props): VNode {
  const { state, score, note, judgeRaw, flags, computed, override, gradings, checks } = answer;
  const [editing, setEditing] = useState(false);
  return (
    <article class={focused ? 'answer focused' : 'answer'} aria-label={title}>
      <div>
        <div class="row">
          <h3 class="grow clip">{title}</h3>
          {override && (
            <s class="faint" title={t`The score before you changed it`}>
              {whole(computed)}
            </s>
          )}
          {isScored && <strong>{whole(score)}</strong>}
          {onRetry && state !== 'broken' && state !== 'skipped' && (
            <Button icon="refresh" label={t`Run it again...`} look="toolbar" onClick={onRetry} />
          )}
          {onOverride && state === 'scored' && (
            <Button
              icon="edit"
              label={t`Override the score`}
              look="toolbar"
              onClick={() => setEditing(!editing)}
            />
          )}
        </div>
        {editing && onOverride && (
          <ScoreForm
            label={t`Override`}
            submit={t`Save`}
            initial={override ?? { score: score ?? 0, note: '' }}
            onSubmit={(given, why) => {
              setEditing(false);
              onOverride({ score: given, note: why });
            }}
          >
            <Button
              icon="close"
              label={t`Cancel`}
              look="toolbar"
              onClick={() => setEditing(false)}
            />
          </ScoreForm>
        )}
      </div>
      {answer.agent || answer.conversation.length > 0 ? (
        <div class="work">
          {children}
          {answer.agent && (
            <AgentWork agent={answer.agent} onOpenFile={onOpenFile} onSupply={onSupply} />
          )}
        </div>
      ) : (
        children
      )}
      <div class="reasons">
        {state !== 'scored' && (
          <Notice level={note ? 'warning' : 'info'}>
            {state === 'broken' ? note : `${STATES[state].words}. ${note}`}
          </Notice>
        )}
        {override && (
          <Notice level="info">
            {t`You changed ${whole(computed)} to ${whole(override.score)}: ${override.note}`}{' '}
            {onOverride && (
              <button
                type="button"
                class="link"
                onClick={() => onOverride(null)}
              >{t`Take back`}</button>
            )}
          </Notice>
        )}
        {answer.cached_at && (
          <p class="faint">{t`Reused: this answer was written on ${shortDate(answer.cached_at)}, so it cost nothing this time.`}</p>
        )}
        {answer.replaced_scores.length > 0 && (
          <Notice level="info">{t`You had it run again. Before, it scored ${answer.replaced_scores.map(whole).join(t`, then `)}.`}</Notice>
        )}
        {flags.map((flag) => (
          <Notice key={flag} level="warning">
            {FLAGS[flag]}.
          </Notice>
        ))}
        {answer.cut_for_judge.length > 0 && (
          <Notice level="warning">{t`These files were too long, so the judge saw only some of each: ${listOf(answer.cut_for_judge, 30)}.`}</Notice>
        )}
        {gradings && (
          <Notice
            level={gradings.differ ? 'warning' : 'info'}
          >{t`The judge's gradings ${gradings.differ ? t`disagree` : t`agree`}: ${gradings.scores.map(whole).join(', ')}.`}</Notice>
        )}
        {judgeRaw && (
          <div class="reason">
            <h4>{t`The judge's reply`}</h4>
            <Prose text={judgeRaw} />
          </div>
        )}
        {checks.map((check, position) => (
          <CheckResult key={position} check={check} />
        ))}
        <RubricResult answer={answer} />
      </div>
    </article>
  );
}

function Share({ share }: { share: number }): VNode {
  return (
    <span class="faint number" title={t`Its share of the score`}>{t`counts ${whole(share)}%`}</span>
  );
}

function CheckResult({ check }: { check: CheckDetail }): VNode {
  const { text, share, required, passed, reason, quote, misquoted, code, output } = check;
  return (
    <div class="reason">
      <div class="row top">
        <Icon name={passed ? 'pass' : 'error'} label={passed ? t`Passed` : t`Failed`} />
        <p class="grow">
          {text}{' '}
          {required && <Badge>{passed ? t`required` : t`required, so the answer scores 0`}</Badge>}
        </p>
        <Share share={share} />
      </div>
      <p class="faint">
        {reason} {quote && <q>{quote}</q>}
        {passed && quote === '' && t`(The judge quoted nothing from the answer.)`}
        {misquoted && t`(The judge's quote is not in the answer.)`}
      </p>
      {code && <Listing title={t`Code that was run`} text={code} open={!passed} />}
      {output?.trim() && <Listing title={t`Output`} text={output} open={!passed} />}
    </div>
  );
}

function Listing({ title, text, open }: { title: string; text: string; open: boolean }): VNode {
  return (
    <details open={open}>
      <summary class="faint">{title}</summary>
      <pre class="output" tabIndex={0}>
        {text.trimEnd()}
      </pre>
    </details>
  );
}

function RubricResult({ answer: { rubric, grades, checks } }: { answer: AnswerDetail }): VNode {
  return (
    <>
      {rubric && checks.length > 0 && (
        <div class="row reason part">
          <p class="grow">{t`${rubric.name} rubric: ${whole(rubric.score)} of 100`}</p>
          <Share share={rubric.share} />
        </div>
      )}
      {grades.map(({ name, score, max, reason }, position) => (
        <div class="reason" key={position}>
          <div class="row">
            <h4 class="grow">{term(name)}</h4>
            <span>
              {score}
              <span class="faint"> / {max}</span>
            </span>
          </div>
          <p class="faint">{reason}</p>
        </div>
      ))}
    </>
  );
}
