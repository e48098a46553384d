import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import { term } from '../../../src/base/terms';
import type { BlindAnswer } from '../../../src/editor/dashboard/protocol';
import { Button, Notice, Sheet } from '../../base/controls';
import { Passage } from '../../base/prose';
import { ScoreForm } from '../case/score-form';
import { send } from '../host';

interface Props {
  answer: BlindAnswer | undefined;
  graded: number;
  onClose: () => void;
}

/** One answer after another, without its skill or its score. */
export function BlindSheet({ answer, graded, onClose }: Props): VNode {
  return (
    <Sheet label={t`Grade answers yourself`} onClose={onClose}>
      {(close) => (
        <>
          <div class="row sheet-title">
            <Button
              icon="arrow-left"
              label={t`Back to the Judge tab`}
              look="toolbar"
              onClick={close}
            />
            <h1>{t`Grade answers yourself`}</h1>
            <span class="faint grow">{t`${graded} graded. You cannot see which skill wrote this, or its score. Your grades only check the judge, and change no score.`}</span>
            {answer && (
              <ScoreForm
                key={answer.id}
                label={t`Your grade`}
                submit={t`Grade`}
                onSubmit={(score) => send({ type: 'grade', id: answer.id, score })}
              >
                <Button
                  icon="debug-step-over"
                  label={t`Skip`}
                  onClick={() => send({ type: 'grade', id: answer.id, score: null })}
                />
              </ScoreForm>
            )}
          </div>
          {answer ? (
            <Material answer={answer} />
          ) : (
            <Notice level="info">{t`No answer is left to grade.`}</Notice>
          )}
        </>
      )}
    </Sheet>
  );
}

function Material({
  answer: { input, expected, assertions, rubric, output },
}: {
  answer: BlindAnswer;
}): VNode {
  const marks = rubric.map(
    ({ name, max, description }) => `${term(name)} (${max}): ${description}`,
  );
  return (
    <div class="blind">
      <div>
        <Passage title={t`Input`} text={input} />
        <Passage
          title={t`Expected`}
          text={[expected, ...assertions.map((text) => `• ${text}`)].join('\n').trim()}
        />
        <Passage title={t`Rubric`} text={marks.join('\n')} />
      </div>
      <Passage title={t`Answer`} text={output} />
    </div>
  );
}
