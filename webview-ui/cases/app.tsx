import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { CaseEditorUpdate, TestCase } from '../../src/editor/case-editor/protocol';
import { useLatestMessage } from '../base/channel';
import { Button, Notice } from '../base/controls';
import { CaseForm } from './case-form';
import { CaseList } from './case-list';
import { edit, noteHandled, send } from './edits';
import { RubricView } from './rubric-view';
import { Views } from './views';
import './cases.css';

const BLANK: TestCase = {
  id: '',
  name: '',
  category: 'standard',
  input: '',
  expected_output: '',
  description: '',
  checks: [],
  files: [],
};

/** A field is stored when it loses the focus, so saving takes the focus away first. */
function save(): void {
  const field = document.activeElement as HTMLElement | null;
  field?.blur();
  send({ type: 'save' });
  field?.focus();
}

export function App(): VNode {
  const message = useLatestMessage(() => send({ type: 'ready' })) as CaseEditorUpdate | undefined;
  const [chosen, choose] = useState(0);
  const [showsRubric, showRubric] = useState(false);
  /** A new case lives here until it has an input. */
  const [unborn, setUnborn] = useState<TestCase>();
  useEffect(() => {
    if (message?.type !== 'cases') return;
    if (unborn?.input) setUnborn(undefined);
    const { reveal } = message;
    if (reveal) showRubric(reveal === 'rubric');
    if (typeof reveal === 'object')
      choose(message.cases.findIndex(({ id }) => id === reveal.caseId));
  }, [message]);

  if (!message) return <p class="faint" role="status">{t`Loading…`}</p>;
  const showJson = (
    <Button icon="json" label={t`Edit as JSON`} onClick={() => send({ type: 'showJson' })} />
  );
  if (message.type === 'failure')
    return (
      <div class="bar">
        <Notice level="error">{message.message}</Notice>
        {showJson}
      </div>
    );

  noteHandled(message.edits);
  const { isDraft, rubric } = message;
  const cases =
    unborn && chosen >= message.cases.length ? [...message.cases, unborn] : message.cases;
  const index = Math.max(0, Math.min(chosen, cases.length - 1));
  const current = cases[index];
  const change = (fields: Partial<TestCase>): void => {
    if (!unborn || current !== unborn || unborn.input) {
      edit({ action: 'change', index, fields });
      return;
    }
    setUnborn({ ...unborn, ...fields });
    if (fields.input) edit({ action: 'add', testCase: { ...unborn, ...fields } });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || isDraft) return;
    event.preventDefault();
    event.stopPropagation();
    save();
  };
  const hint = isDraft
    ? t`A model wrote these. Check, mend or delete them before you save.`
    : t`Each save is a new version in the library. An imported file is left as it is.`;
  return (
    <div class="case-editor" onKeyDown={onKeyDown}>
      <div class="bar row">
        <h1>{plural(message.cases.length, 'case')}</h1>
        <span class="grow faint">{hint}</span>
        <Button
          icon="add"
          label={t`Add Case`}
          onClick={() => {
            showRubric(false);
            setUnborn(BLANK);
            choose(message.cases.length);
          }}
        />
        {showJson}
        <Button
          icon="save"
          label={isDraft ? t`Save to Library` : t`Save`}
          look={isDraft || message.dirty ? 'primary' : 'secondary'}
          onClick={save}
        />
      </div>
      <Views rubric={rubric} showsRubric={showsRubric} onShow={showRubric} />
      {!(rubric && showsRubric) && (
        <CaseList cases={cases} checks={message.checks} chosen={index} onChoose={choose} />
      )}
      {rubric && showsRubric ? (
        <RubricView state={rubric} />
      ) : current ? (
        <CaseForm
          key={index}
          testCase={current}
          states={message.checks[index] ?? []}
          rubric={rubric?.byCase[index]}
          onChange={change}
          onDuplicate={
            current === unborn
              ? undefined
              : () => {
                  edit({ action: 'duplicate', index });
                  choose(index + 1);
                }
          }
          onDelete={() =>
            current === unborn ? setUnborn(undefined) : edit({ action: 'delete', index })
          }
        />
      ) : (
        <p class="faint case-form">{t`There are no cases yet. Add one, or generate some from the Baselines view.`}</p>
      )}
    </div>
  );
}
