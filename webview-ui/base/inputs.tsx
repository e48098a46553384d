import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { useTyping } from './typing';

interface Labelled {
  /** The words beside it. */
  label: string;
  /** Its name for a screen reader, where the label alone would not say enough. */
  name?: string;
  title?: string;
}

export function Checkbox({
  label,
  name,
  title,
  checked,
  onChange,
}: Labelled & { checked: boolean; onChange: (checked: boolean) => void }): VNode {
  // It shows a click at once, though `checked` follows only when the host has answered.
  const [shown, show] = useState(checked);
  useLayoutEffect(() => show(checked), [checked]);
  return (
    <label class="inline" title={title}>
      <input
        type="checkbox"
        aria-label={name}
        checked={shown}
        onChange={({ currentTarget }) => {
          show(currentTarget.checked);
          onChange(currentTarget.checked);
        }}
      />
      {label}
    </label>
  );
}

interface NumberProps extends Labelled {
  value: number | undefined;
  /** What applies when it is empty. */
  placeholder?: string;
  onCommit: (value: number | undefined) => void;
  /** The focus has left, after something was typed. */
  onLeave?: () => void;
}

/** Hands over its number as it is typed. */
export function NumberField({
  label,
  name,
  title,
  value,
  placeholder,
  onCommit,
  onLeave,
}: NumberProps): VNode {
  const { typed, type, leave } = useTyping(String(value ?? ''));
  return (
    <label class="inline" title={title}>
      {label}
      <input
        type="number"
        min={0}
        step="any"
        aria-label={name}
        placeholder={placeholder}
        value={typed}
        onInput={({ currentTarget }) => {
          type(currentTarget.value);
          onCommit(currentTarget.value === '' ? undefined : currentTarget.valueAsNumber);
        }}
        onBlur={() => {
          if (leave()) onLeave?.();
        }}
      />
    </label>
  );
}

interface SelectProps<Value> {
  label: string;
  value: Value;
  options: (readonly [value: Value, words: string])[];
  onChange: (value: Value) => void;
}

export function Select<Value>({ label, value, options, onChange }: SelectProps<Value>): VNode {
  return (
    <select
      aria-label={label}
      title={label}
      onChange={({ currentTarget }) => {
        const chosen = options[currentTarget.selectedIndex];
        if (chosen) onChange(chosen[0]);
      }}
    >
      {options.map(([own, words], index) => (
        <option key={index} selected={own === value}>
          {words}
        </option>
      ))}
    </select>
  );
}

export function SearchField({
  label,
  value,
  onInput,
}: {
  label: string;
  value: string;
  onInput: (text: string) => void;
}): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
    />
  );
}
