import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type { Check, CheckTypeOption } from '../../src/editor/case-editor/protocol';
import { Button } from '../base/controls';
import { NumberField, Select } from '../base/inputs';
import { TextField } from '../base/text-field';
import { asLines, asText, linesIn } from './check-types';
import { changeAt, type Update } from './edits';
import { OrderFields } from './work-fields';

const UNITS = ['characters', 'words', 'lines'];

interface Props {
  check: Check;
  /** "Check 2", to name its fields by. */
  name: string;
  update: Update<Check>;
}

const unlessBlank = (text: string): string | undefined => text.trim() || undefined;
const unlessEmpty = (text: string): string | undefined => text || undefined;
export const asNumber = (value: unknown): number | undefined =>
  typeof value === 'number' ? value : undefined;

/** Text that is not a JSON object or list stays text. */
function structured(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : text;
  } catch {
    return text;
  }
}

/** The fields that a check has by its type. `onCleared` is for an assertion that was emptied and left. */
export function CheckFields({
  type,
  check,
  name,
  update,
  onCleared,
}: Props & { type: CheckTypeOption; onCleared: () => void }): VNode {
  /** Half-typed JSON is stored as text, so this goes by the value from before the typing. */
  const wasJson = useRef<boolean>(undefined);
  const set = (fields: object): void => update((now) => ({ ...now, ...fields }));
  const field = (
    key: string,
    placeholder: string,
    read: (text: string) => unknown = String,
  ): VNode => (
    <TextField
      key={key}
      label={`${name}: ${key.replace('_', ' ')}`}
      placeholder={placeholder}
      bare
      code={!['text', 'value', 'values'].includes(key)}
      lines={1}
      value={key === 'values' ? asLines(check[key]) : asText(check[key])}
      // What is typed takes the place of a file that could not be read.
      onCommit={(text) => set({ [key]: read(text), unread: undefined })}
      onLeave={(text) => {
        wasJson.current = undefined;
        if (type === 'assertion' && !text.trim()) onCleared();
      }}
    />
  );
  const number = (key: string, label: string, placeholder = ''): VNode => (
    <NumberField
      label={label}
      name={`${name}: ${label}`}
      placeholder={placeholder}
      value={asNumber(check[key])}
      onCommit={(value) => set({ [key]: value })}
    />
  );
  const limits = (first?: VNode): VNode => (
    <div class="line">
      {first}
      {number('timeout_seconds', 'seconds', '10')}
      {number('memory_mb', 'MB', '512')}
    </div>
  );

  switch (type) {
    case 'assertion':
      return field('text', t`What a good answer does`);
    case 'equals':
      return field('value', t`The whole answer`, (text) => {
        wasJson.current ??= typeof check.value === 'object';
        return wasJson.current ? structured(text) : text;
      });
    case 'contains':
    case 'starts_with':
      return field('value', t`Text`);
    case 'contains_any':
    case 'contains_all':
      return field('values', t`One text on each line`, linesIn);
    case 'regex':
      return (
        <>
          {field('pattern', t`Pattern`)}
          <div class="line">
            {field('flags', t`Flags`, unlessBlank)}
            {number('count', 'times', 'any')}
          </div>
        </>
      );
    case 'is_json':
    case 'contains_json':
      return field(
        'schema',
        t`JSON Schema (optional)`,
        (text) => unlessBlank(text) && structured(text),
      );
    case 'length':
      return (
        <div class="line wrap">
          {number('min', 'min')}
          {number('max', 'max')}
          <label class="inline">
            <select
              aria-label={t`${name}: unit`}
              value={asText(check.unit ?? UNITS[0])}
              onChange={({ currentTarget }) => set({ unit: currentTarget.value })}
            >
              {UNITS.map((unit) => (
                <option key={unit}>{unit}</option>
              ))}
            </select>
          </label>
        </div>
      );
    case 'python_tests':
    case 'javascript_tests':
      return (
        <>
          {field('code', t`Tests, run after the answer's code`)}
          {limits(field('entry_point', t`Function (optional)`, unlessBlank))}
        </>
      );
    case 'script':
      return (
        <>
          {field('code', t`Such as output.length < 40`)}
          <div class="line">
            <label class="inline">
              <Select<unknown>
                label={t`${name}: language`}
                value={check.language}
                options={[
                  ['javascript', 'JavaScript'],
                  ['python', 'Python'],
                ]}
                onChange={(language) => set({ language })}
              />
            </label>
            {number('threshold', t`minimum score`)}
          </div>
        </>
      );
    case 'command':
      return (
        <>
          {field('command', t`Passes when it exits with 0`)}
          {limits(field('answer_file', t`Answer's file`, unlessBlank))}
          <TestFiles check={check} name={name} update={update} />
        </>
      );
    case 'file_exists':
      return (
        <>
          {field('path', t`Path or glob`)}
          {field('pattern', t`Pattern in it (optional)`, unlessEmpty)}
        </>
      );
    case 'dir_exists':
      return field('path', t`Path or glob`);
    case 'file_contains':
      return (
        <>
          {field('path', t`Path or glob`)}
          {field('value', t`Text`, unlessEmpty)}
          {field('pattern', t`Or a pattern`, unlessEmpty)}
        </>
      );
    case 'tool_used':
      return (
        <>
          <div class="line">
            {field('tool', t`Tool`, unlessBlank)}
            {number('min', 'min', check.max === 0 ? '0' : '1')}
            {number('max', 'max', 'any')}
          </div>
          {field('input_match', t`Pattern in its input (optional)`, unlessEmpty)}
        </>
      );
    case 'tool_order':
      return <OrderFields check={check} name={name} update={update} />;
    case 'command_succeeds':
      return (
        <>
          {field('command', t`Command, run in the agent's folder`)}
          {limits()}
          <TestFiles check={check} name={name} update={update} />
        </>
      );
  }
}

type TestFile = Partial<Record<'path' | 'content', unknown>>;

function filesOf({ files }: Check): TestFile[] {
  const list: unknown[] = Array.isArray(files) ? files : [];
  return list.map((file) => (typeof file === 'object' && file !== null ? file : { path: file }));
}

function TestFiles({ check, name, update }: Props): VNode {
  const change = (edit: (files: TestFile[]) => TestFile[]): void =>
    update((now) => ({ ...now, files: edit(filesOf(now)) }));
  const field = (
    file: TestFile,
    index: number,
    key: keyof TestFile,
    placeholder: string,
  ): VNode => (
    <TextField
      label={t`${name}, file ${index + 1}: ${key}`}
      placeholder={placeholder}
      bare
      code
      lines={key === 'content' ? 2 : undefined}
      value={asText(file[key])}
      onCommit={(text) =>
        change((files) => changeAt(files, index, (one) => ({ ...one, [key]: text })))
      }
    />
  );
  return (
    <>
      {filesOf(check).map((file, index) => (
        <div class="stack" key={index}>
          <div class="line">
            {field(file, index, 'path', t`Path`)}
            <Button
              icon="close"
              label={t`Remove File ${index + 1}`}
              look="toolbar"
              onClick={() => change((files) => files.toSpliced(index, 1))}
            />
          </div>
          {field(file, index, 'content', t`Content, which the model never sees`)}
        </div>
      ))}
      <p>
        <button
          type="button"
          class="link"
          onClick={() => change((files) => [...files, { path: '', content: '' }])}
        >{t`Add a test file`}</button>
      </p>
    </>
  );
}
