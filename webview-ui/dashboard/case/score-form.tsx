import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../../../src/base/l10n';

interface Props {
  label: string;
  submit: string;
  /** Asks for a note too. */
  initial?: { score: number; note: string };
  onSubmit: (score: number, note: string) => void;
  children: ComponentChildren;
}

/** Takes a score from the user. The browser refuses one that is blank or out of range. */
export function ScoreForm({ label, submit, initial, onSubmit, children }: Props): VNode {
  const score = useRef<HTMLInputElement>(null);
  const note = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    score.current?.focus();
    score.current?.select();
  }, []);
  const send = (event: Event): void => {
    event.preventDefault();
    if (score.current?.reportValidity() && (note.current?.reportValidity() ?? true))
      onSubmit(score.current.valueAsNumber, note.current?.value ?? '');
  };
  // A webview may not submit forms, so Enter is handled here.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && !event.isComposing) send(event);
  };
  return (
    <div class="row score-form" role="group" aria-label={label}>
      <input
        ref={score}
        type="number"
        autofocus
        aria-label={t`Score from 0 to 100`}
        placeholder="0–100"
        min={0}
        max={100}
        step="any"
        required
        defaultValue={initial?.score.toFixed(0)}
        onKeyDown={onKeyDown}
      />
      {initial && (
        <input
          ref={note}
          type="text"
          class="grow"
          aria-label={t`Note`}
          placeholder={t`Why`}
          required
          pattern=".*\S.*"
          defaultValue={initial.note}
          onKeyDown={onKeyDown}
        />
      )}
      <button type="button" class="button primary" onClick={send}>
        {submit}
      </button>
      {children}
    </div>
  );
}
