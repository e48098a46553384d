import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import { cellInWords, term } from '../../../src/base/terms';
import type {
  AnswerDetail,
  CaseDetail,
  CaseRow,
  Report,
} from '../../../src/editor/dashboard/protocol';
import { Badge, Button, Sheet } from '../../base/controls';
import { Select } from '../../base/inputs';
import { Markdown } from '../../base/markdown';
import { Passage, Prose } from '../../base/prose';
import { TextDiff } from '../../base/text-diff';
import { CAN_ACT, send } from '../host';
import { inGivenOrder, type Opened } from '../shared';
import { Answer } from './answer';
import { Messages } from './messages';

interface Props {
  report: Report;
  detail: CaseDetail;
  /** The cases to step through. */
  rows: CaseRow[];
  focus: string | undefined;
  onOpen: (opened: Opened | undefined) => void;
}

type Form = 'rendered' | 'raw' | 'changes';

/** Code is hard to read in more columns than this. */
const COLUMNS = 3;

/** One case: what was asked, and the variants' answers side by side. */
export function CaseSheet({ report, detail, rows, focus, onOpen }: Props): VNode {
  const { project, ranking } = report;
  const variants = inGivenOrder(report);
  const cases = rows.some(({ id }) => id === detail.id) ? rows : report.cases;
  const [form, setForm] = useState<Form>('rendered');
  const canChange = CAN_ACT && !project.read_only;
  const [shown, setShown] = useState(() => {
    const keys = [
      ...new Set([...(focus ? [focus] : []), ...ranking.map(({ variant }) => variant)]),
    ];
    return keys.length > COLUMNS ? keys.slice(0, 2) : keys;
  });
  const toggle = (key: string): void =>
    setShown(shown.includes(key) ? shown.filter((other) => other !== key) : [...shown, key]);
  const columns = variants.filter(({ variant }) => shown.includes(variant));
  const answers = columns
    .flatMap(({ variant, label }) =>
      detail.answers
        .filter((answer) => answer.variant === variant)
        .map((answer) => ({ answer, label })),
    )
    .sort((a, b) => a.answer.repeat - b.answer.repeat);

  const index = cases.findIndex(({ id }) => id === detail.id);
  const step = (by: number) => () =>
    onOpen({ caseId: cases.at((index + by) % cases.length)?.id ?? detail.id, variant: focus });
  const overriding =
    ({ variant, repeat }: AnswerDetail) =>
    (override: AnswerDetail['override']) =>
      send({ type: 'override', caseId: detail.id, variant, repeat, override });
  const opening =
    ({ variant, repeat }: AnswerDetail, label: string) =>
    (path: string) =>
      send({ type: 'file', caseId: detail.id, variant, repeat, path, label });
  const retrying =
    ({ variant, repeat }: AnswerDetail) =>
    () =>
      send({ type: 'retry', caseId: detail.id, variant, repeat });
  return (
    <Sheet label={t`Case ${detail.title}`} onClose={() => onOpen(undefined)}>
      {(close) => (
        <>
          <div class="row sheet-title">
            <Button
              icon="arrow-left"
              label={t`Back to the dashboard`}
              look="toolbar"
              onClick={close}
            />
            <h1 class="clip">{detail.title}</h1>
            <Badge>{term(detail.category)}</Badge>
            {detail.sealed && (
              <Badge
                title={t`It is kept from the model that edits the skill, so that it can show whether a gain is real`}
              >{t`held-back case`}</Badge>
            )}
            {project.simulated && <Badge>{t`Simulated: not a real model`}</Badge>}
            <span class="grow" />
            <span class="faint number">{t`${index + 1} of ${cases.length}`}</span>
            <Button
              icon="chevron-up"
              label={t`Previous case`}
              look="toolbar"
              repeats
              onClick={step(-1)}
            />
            <Button
              icon="chevron-down"
              label={t`Next case`}
              look="toolbar"
              repeats
              onClick={step(1)}
            />
          </div>
          <div class="task">
            {detail.history.length > 0 && (
              <section>
                <h3>{t`Said before`}</h3>
                <Messages label={t`Said before`} turns={detail.history} isRaw />
              </section>
            )}
            <Passage title={t`Input`} text={detail.input} />
            {detail.brief !== null && (
              <Passage
                title={t`What the simulated user knows`}
                text={detail.brief || t`Only the input.`}
              />
            )}
            <Passage title={t`Expected`} text={detail.expected} />
          </div>
          <div class="row toggles filters" role="group" aria-label={t`Answers to show`}>
            <h3>{t`Answers`}</h3>
            {variants.map(({ variant, label }) => (
              <button
                key={variant}
                type="button"
                aria-pressed={shown.includes(variant)}
                onClick={() => toggle(variant)}
              >
                {label}{' '}
                <span class="faint">
                  {cellInWords(cases[index]?.cells[variant] ?? { score: null })}
                </span>
              </button>
            ))}
            <span class="grow" />
            <Select<Form>
              label={t`Show the answers as`}
              value={form}
              options={[
                ['rendered', 'Markdown'],
                ['raw', t`Plain text`],
                ['changes', t`Changes from the first`],
              ]}
              onChange={setForm}
            />
          </div>
          <div class="answers" style={{ '--columns': columns.length }}>
            {answers.map(({ answer, label }) => (
              <Answer
                key={`${detail.id} ${answer.variant} ${answer.repeat}`}
                answer={answer}
                title={project.repeats > 1 ? `${label} #${answer.repeat}` : label}
                isScored={project.kind !== 'triggers'}
                focused={answer.variant === focus}
                onOverride={canChange ? overriding(answer) : undefined}
                onOpenFile={opening(answer, `${label}, ${detail.title}`)}
                onSupply={
                  canChange
                    ? (supply) => send({ type: 'supply', caseId: detail.id, ...supply })
                    : undefined
                }
                onRetry={canChange && project.status !== 'running' ? retrying(answer) : undefined}
              >
                {answer.conversation.length > 0 && (
                  <>
                    <Messages
                      label={t`Conversation`}
                      turns={answer.conversation}
                      isRaw={form !== 'rendered'}
                    />
                    {answer.output && <h4>{t`Claude's last reply`}</h4>}
                  </>
                )}
                <Output
                  text={answer.output}
                  form={form}
                  first={answer === answers[0]?.answer ? undefined : answers[0]?.answer.output}
                />
              </Answer>
            ))}
          </div>
        </>
      )}
    </Sheet>
  );
}

function Output({
  text,
  form,
  first,
}: {
  text: string;
  form: Form;
  first: string | undefined;
}): VNode {
  if (form === 'rendered') return <Markdown text={text} />;
  return form === 'raw' ? <Prose text={text} /> : <TextDiff before={first ?? text} after={text} />;
}
