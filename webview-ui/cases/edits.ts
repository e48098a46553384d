import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type {
  CaseEditorEdit,
  CaseEditorRequest,
  CaseEditorUpdate,
  TestCase,
} from '../../src/editor/case-editor/protocol';
import { vscode } from '../base/channel';

let [sent, handled] = [0, 0];

export const send = (message: CaseEditorRequest): void => vscode?.postMessage(message);

export function edit(change: CaseEditorEdit): void {
  sent += 1;
  send({ type: 'edit', edit: change });
}

/** A field that is `undefined` is taken out of the case. */
export function changeCase(index: number, fields: Partial<TestCase>): void {
  for (const [field, value] of Object.entries<unknown>(fields))
    edit(
      value === undefined
        ? { action: 'clear', index, field }
        : { action: 'change', index, fields: { [field]: value } },
    );
}

interface Settled {
  page: CaseEditorUpdate | undefined;
  /** It differs from the page before by the page's own edits. */
  isEcho: boolean;
}

/** The latest page that has all of our edits. One that lacks some would take typing back. */
export function useSettled(latest: CaseEditorUpdate | undefined): Settled {
  const settled = useRef<Settled>({ page: undefined, isEcho: false });
  const edits = latest?.type === 'cases' ? latest.edits : sent;
  if (latest !== settled.current.page && edits >= sent) {
    settled.current = { page: latest, isEcho: edits > handled };
    handled = edits;
  }
  return settled.current;
}

export type Update<T> = (change: (now: T) => T) => void;

/**
 * Changes a value that is sent whole. One click can leave a field and tick a box, so each change
 * builds on the one before until the host has caught up.
 */
export function useUpdate<T>(value: T, commit: (value: T) => void): Update<T> {
  const latest = useRef(value);
  if (handled >= sent) latest.current = value;
  return (change) => {
    latest.current = change(latest.current);
    commit(latest.current);
  };
}

/** The list with the item at `index` changed. */
export function changeAt<T>(items: readonly T[], index: number, change: (item: T) => T): T[] {
  return items.map((item, at) => (at === index ? change(item) : item));
}

/**
 * Keeps the keyboard's place in a list. After `focusNext`, once the list's length has changed, the
 * last element that the selector finds within `root` gets the focus.
 */
export function useListFocus<Root extends HTMLElement>(
  length: number,
): [root: RefObject<Root | null>, focusNext: (selector: string) => void] {
  const [root, wanted] = [useRef<Root>(null), useRef('')];
  useEffect(() => {
    if (!wanted.current) return;
    const found = root.current?.querySelectorAll<HTMLElement>(wanted.current) ?? [];
    [...found].at(-1)?.focus();
    wanted.current = '';
  }, [length]);
  return [root, (selector) => (wanted.current = selector)];
}
