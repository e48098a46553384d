import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { useTyping } from './typing';

interface Props {
  label: string;
  /** What a screen reader calls it, when several fields have this label. */
  name?: string;
  hint?: string;
  value: string;
  /** Makes it multi-line, and at least this tall. */
  lines?: number;
  /** The label shows only as a placeholder. */
  bare?: boolean;
  /** What it shows when empty. A bare field shows its label by default. */
  placeholder?: string;
  /** Sets it in the editor's font. */
  code?: boolean;
  /** It is marked while it is blank. */
  required?: boolean;
  /** For a commit that is too slow for each keystroke: it waits for a pause, or for the focus to leave. */
  patient?: boolean;
  onCommit: (value: string) => unknown;
  /** The focus has left, after something was typed. */
  onLeave?: ((value: string) => void) | undefined;
}

const PAUSE_MS = 400;

/** Hands over its text as it is typed, since a page gets no warning that its tab is closing. */
export function TextField(props: Props): VNode {
  const { label, hint, value, lines, bare, code, required, patient, onCommit, onLeave } = props;
  const { typed, type, leave } = useTyping(value);
  const pause = useRef<ReturnType<typeof setTimeout>>(undefined);
  const lacking = required && typed.trim() === '';
  const common = {
    value: typed,
    'aria-label': props.name ?? label,
    'aria-invalid': lacking,
    placeholder: props.placeholder ?? (bare ? label : undefined),
    spellcheck: code ? false : undefined,
    onInput: ({ currentTarget: { value: text } }: { currentTarget: { value: string } }) => {
      type(text);
      clearTimeout(pause.current);
      if (patient) pause.current = setTimeout(() => onCommit(text), PAUSE_MS);
      else onCommit(text);
    },
    onBlur: ({ currentTarget: { value: text } }: { currentTarget: { value: string } }) => {
      if (!leave()) return;
      clearTimeout(pause.current);
      if (patient && text !== value) onCommit(text);
      onLeave?.(text);
    },
  };
  return (
    <label class={code ? 'grow code' : 'grow'}>
      {!bare && (
        <span>
          {label} <small>{lacking ? t`required` : hint}</small>
        </span>
      )}
      {lines ? (
        <textarea {...common} style={{ '--lines': lines }} />
      ) : (
        <input type="text" {...common} />
      )}
    </label>
  );
}
