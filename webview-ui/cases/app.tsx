import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { CaseEditorUpdate, TestCase } from '../../src/editor/case-editor/protocol';
import { useLatestMessage } from '../base/channel';
import { Button, Notice } from '../base/controls';
import { IsEcho } from '../base/typing';
import { CaseForm } from './case-form';
import { CaseList } from './case-list';
import { changeCase, edit, send, useSettled } from './edits';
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

const save = (): void => send({ type: 'save' });

export function App(): VNode {
  const latest = useLatestMessage(() => send({ type: 'ready' })) as CaseEditorUpdate | undefined;
  const { page: message, isEcho } = useSettled(latest);
  const [chosen, choose] = useState(0);
  const [showsRubric, showRubric] = useState(false);
  /** New cases can be typed in at once, before the host has answered with a page that has them. */
  const [added, setAdded] = useState({ to: message, cases: [] as TestCase[] });
  useEffect(() => {
    if (latest?.type !== 'cases') return;
    const { reveal } = latest;
    if (reveal) showRubric(reveal === 'rubric');
    if (typeof reveal === 'object')
      choose(latest.cases.findIndex(({ id }) => id === reveal.caseId));
  }, [latest]);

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

  const { isDraft, rubric } = message;
  const awaited = added.to === message ? added.cases : [];
  const cases = [...message.cases, ...awaited];
  const index = Math.max(0, Math.min(chosen, cases.length - 1));
  const current = cases[index];
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || isDraft) return;
    event.preventDefault();
    event.stopPropagation();
    save();
  };
  const hint = isDraft
    ? t`A model wrote these cases. Read them, fix or delete any that are wrong, and then save.`
    : t`These are the test cases that skills are scored on. Edit them and save, which makes a new version in the library. An imported file is left as it is.`;
  return (
    <IsEcho.Provider value={isEcho}>
      <div class="case-editor" onKeyDown={onKeyDown}>
        <div class="bar row">
          <h1>{plural(message.cases.length, 'case')}</h1>
          <span class="grow faint">{hint}</span>
          <Button
            icon="add"
            label={t`Add Case`}
            onClick={() => {
              showRubric(false);
              edit({ action: 'add', testCase: BLANK });
              setAdded({ to: message, cases: [...awaited, BLANK] });
              choose(cases.length);
            }}
          />
          {showJson}
          {isDraft && (
            <Button
              icon="trash"
              label={t`Discard Draft`}
              onClick={() => send({ type: 'discard' })}
            />
          )}
          <Button
            icon="save"
            label={isDraft ? t`Save to Library` : t`Save`}
            look={isDraft || message.dirty ? 'primary' : 'secondary'}
            onClick={save}
          />
        </div>
        <Views rubric={rubric} showsRubric={showsRubric} onShow={showRubric} />
        {!(rubric && showsRubric) && (
          <CaseList
            cases={cases}
            checks={message.checks}
            problems={message.problems}
            chosen={index}
            onChoose={choose}
          />
        )}
        {rubric && showsRubric ? (
          <RubricView state={rubric} />
        ) : current ? (
          <CaseForm
            key={index}
            testCase={current}
            states={message.checks[index] ?? []}
            problems={message.problems[index] ?? []}
            rubric={rubric?.byCase[index]}
            onChange={(fields) => changeCase(index, fields)}
            onDuplicate={() => {
              edit({ action: 'duplicate', index });
              choose(index + 1);
            }}
            onDelete={() => edit({ action: 'delete', index })}
          />
        ) : (
          <p class="faint case-form">{t`There are no cases yet. Add one, or generate some from the Baselines view.`}</p>
        )}
      </div>
    </IsEcho.Provider>
  );
}
