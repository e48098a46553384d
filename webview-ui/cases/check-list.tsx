import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type { Check, CheckState } from '../../src/editor/case-editor/protocol';
import { Badge, Button, Notice } from '../base/controls';
import { Checkbox, NumberField } from '../base/inputs';
import { TextField } from '../base/text-field';
import { asNumber, CheckFields } from './check-fields';
import { isListed, retyped, takesTarget, TYPES } from './check-types';
import { changeAt, type Update, useListFocus, useUpdate } from './edits';
import { TargetFields } from './work-fields';

const MARKS = {
  negate: { label: t`not`, title: t`Passes when it would otherwise fail` },
  ignore_case: { label: t`any case`, title: t`Upper and lower case are the same` },
  required: { label: t`required`, title: t`An answer that fails it scores 0` },
};

const CRITERIA = {
  outcome: { label: t`general check`, title: t`Any user would want this, whatever the skill says` },
  convention: { label: t`house rule`, title: t`This is one of the skill's own rules` },
};

interface Props {
  checks: Check[];
  states: CheckState[];
  onChange: (checks: Check[]) => void;
}

export function CheckList({ checks, states, onChange }: Props): VNode {
  const update = useUpdate(checks, onChange);
  const [root, focusNext] = useListFocus<HTMLFieldSetElement>(checks.length);
  // Clearing an assertion removes it, but only once no click can land on a row that has moved up.
  const wasCleared = useRef(false);
  const onFocusOut = ({ relatedTarget }: FocusEvent): void => {
    if (!wasCleared.current || root.current?.contains(relatedTarget as Node | null)) return;
    wasCleared.current = false;
    update((all) => all.filter(({ type, text }) => type !== 'assertion' || text?.trim()));
  };
  return (
    <fieldset ref={root} onFocusOut={onFocusOut}>
      <legend>
        {t`Checks`}{' '}
        <small>{t`an assertion is a statement that the judge decides; the other kinds need no model`}</small>
      </legend>
      {checks.map((check, index) => (
        <CheckRow
          key={index}
          check={check}
          name={t`Check ${index + 1}`}
          state={states[index]}
          update={(change) => update((all) => changeAt(all, index, change))}
          onCleared={() => (wasCleared.current = true)}
          onRemove={() => {
            focusNext('.button');
            update((all) => all.toSpliced(index, 1));
          }}
        />
      ))}
      <div class="line">
        <NewAssertion update={update} />
        <Button
          icon="add"
          label={t`Add Check`}
          onClick={() => {
            focusNext('.check > .line > select');
            update((all) => [...all, { type: 'contains', value: '' }]);
          }}
        />
      </div>
    </fieldset>
  );
}

/** The assertion is in the list from its first letter, and the field empties when the focus leaves. */
function NewAssertion({ update }: { update: Update<Check[]> }): VNode {
  const place = useRef<number>(undefined);
  const [made, setMade] = useState(0);
  return (
    <TextField
      key={made}
      label={t`Add an assertion`}
      bare
      lines={1}
      value=""
      onCommit={(text) =>
        update((all) => {
          place.current ??= all.length;
          const assertion = text.trim() ? [{ type: 'assertion', text }] : [];
          return all.toSpliced(place.current, 1, ...assertion);
        })
      }
      onLeave={() => {
        place.current = undefined;
        setMade(made + 1);
      }}
    />
  );
}

interface RowProps {
  check: Check;
  name: string;
  state: CheckState | undefined;
  update: Update<Check>;
  onRemove: () => void;
  onCleared: () => void;
}

function options(forAgents: boolean): VNode[] {
  return Object.entries(TYPES)
    .filter(([, form]) => (form.forAgents ?? false) === forAgents)
    .map(([value, { title }]) => (
      <option key={value} value={value}>
        {title}
      </option>
    ));
}

function CheckRow({ check, name, state, update, onRemove, onCleared }: RowProps): VNode {
  const { text, criterion } = check;
  const type = check.type === 'llm_on_target' ? 'assertion' : check.type;
  const set = (fields: Partial<Check>): void => update((now) => ({ ...now, ...fields }));
  const remove = (
    <Button icon="close" label={t`Remove ${name}`} look="toolbar" onClick={onRemove} />
  );
  if (!isListed(type) || state?.isRun === false)
    return (
      <div class="line" role="group" aria-label={name}>
        <span class="grow clip faint" title={JSON.stringify(check, null, 2)}>
          {t`Skill Assay keeps this check, but cannot run it: ${check.type}`}
          {text && ` · ${text}`}
        </span>
        {remove}
      </div>
    );

  const mark = (key: keyof typeof MARKS): VNode => (
    <Checkbox
      key={key}
      {...MARKS[key]}
      checked={check[key] === true}
      onChange={(on) => set({ [key]: on || undefined })}
    />
  );
  return (
    <div class="check stack" role="group" aria-label={name}>
      <div class="line wrap">
        <select
          aria-label={t`${name}: type`}
          value={type}
          onChange={({ currentTarget: { value } }) =>
            isListed(value) && update((now) => retyped(now, value))
          }
        >
          {options(false)}
          <optgroup label={t`Agent mode`}>{options(true)}</optgroup>
        </select>
        <div class="fields stack">
          <CheckFields
            type={type}
            check={check}
            name={name}
            update={update}
            onCleared={onCleared}
          />
          {takesTarget(type) && check.target !== undefined && (
            <TargetFields check={check} name={name} update={update} />
          )}
          {type !== 'assertion' && text !== undefined && (
            <TextField
              label={t`${name}: label in reports`}
              bare
              value={text}
              onCommit={(label) => set({ text: label.trim() })}
              onLeave={(label) => {
                if (!label.trim()) set({ text: undefined });
              }}
            />
          )}
        </div>
        <div class="options line">
          {state?.needsAgent && <Badge>{t`agent mode`}</Badge>}
          {criterion && (
            <Badge title={CRITERIA[criterion].title}>{CRITERIA[criterion].label}</Badge>
          )}
          {TYPES[type].marks.map(mark)}
          {mark('required')}
          <NumberField
            label={t`weight`}
            placeholder="1"
            value={asNumber(check.weight)}
            onCommit={(weight) => set({ weight })}
          />
          {remove}
        </div>
      </div>
      {state?.isOnlyShown && (
        <Notice level="info">{t`In agent mode this check is shown and not counted, because it could never pass with no skill.`}</Notice>
      )}
      {state?.problem && <Notice level="error">{state.problem}</Notice>}
    </div>
  );
}
