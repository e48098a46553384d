import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { term } from '../../src/base/terms';
import type { CheckState, TestCase } from '../../src/editor/case-editor/protocol';
import { Button, Notice } from '../base/controls';
import { TextField } from '../base/text-field';
import { CheckList } from './check-list';
import { ConversationFields } from './conversation-fields';
import { SurroundingFields } from './surrounding-fields';

const CATEGORIES: TestCase['category'][] = ['standard', 'boundary', 'exception'];

interface Props {
  testCase: TestCase;
  states: CheckState[];
  problems: string[];
  /** The name of its rubric, when the cases have different ones. */
  rubric: string | undefined;
  onChange: (fields: Partial<TestCase>) => void;
  onDuplicate: () => void;
  onDelete: () => void;
}

export function CaseForm({
  testCase,
  states,
  problems,
  rubric,
  onChange,
  onDuplicate,
  onDelete,
}: Props): VNode {
  const { id, name, category, input, expected_output, description, checks, files } = testCase;
  return (
    <div class="case-form">
      <div class="row">
        <TextField
          label={t`Name`}
          placeholder={id}
          value={name === id ? '' : name}
          onCommit={(value) => onChange({ name: value || id })}
        />
        <label>
          {t`Category`}
          <select
            value={category}
            onChange={({ currentTarget }) =>
              onChange({ category: CATEGORIES[currentTarget.selectedIndex] })
            }
          >
            {CATEGORIES.map((one) => (
              <option key={one} value={one}>
                {term(one)}
              </option>
            ))}
          </select>
        </label>
        <Button icon="copy" label={t`Duplicate Case`} look="toolbar" onClick={onDuplicate} />
        <Button icon="trash" label={t`Delete Case`} look="toolbar" onClick={onDelete} />
      </div>
      <TextField
        label={t`Input`}
        hint={t`sent to the model exactly as written`}
        lines={5}
        required
        value={input}
        onCommit={(value) => onChange({ input: value })}
      />
      <TextField
        label={t`Expected output`}
        hint={t`what a good answer looks like; only the judge (the model that grades) sees it`}
        lines={3}
        value={expected_output}
        onCommit={(value) => onChange({ expected_output: value })}
      />
      <CheckList
        checks={checks}
        states={states}
        onChange={(edited) => onChange({ checks: edited })}
      />
      <ConversationFields testCase={testCase} onChange={onChange} />
      <SurroundingFields testCase={testCase} onChange={onChange} />
      {problems.map((problem) => (
        <Notice key={problem} level="error">
          {problem}
        </Notice>
      ))}
      <TextField
        label={t`Purpose`}
        hint={t`what this case is there to test`}
        lines={1}
        value={description}
        onCommit={(value) => onChange({ description: value })}
      />
      {rubric && <p class="faint">{t`Rubric for this case: ${rubric}`}</p>}
      {files.length > 0 && (
        <p class="faint">{t`Attached: ${files.map(({ path }) => path).join(', ')}`}</p>
      )}
    </div>
  );
}
