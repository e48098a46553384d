import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type { TestCase } from '../../src/editor/case-editor/protocol';
import { Button } from '../base/controls';
import { changeAt, type Update, useListFocus, useUpdate } from './edits';

export interface CaseFieldProps {
  testCase: TestCase;
  onChange: (fields: Partial<TestCase>) => void;
}

/** Fields that most cases do without. They start open when they hold something, and never close by themselves. */
export function Fold({
  title,
  hint,
  isUsed,
  children,
}: {
  title: string;
  hint: string;
  isUsed: boolean;
  children: ComponentChildren;
}): VNode {
  const [wasUsed, setUsed] = useState(isUsed);
  if (isUsed && !wasUsed) setUsed(true);
  return (
    <details class="fold" open={wasUsed}>
      <summary>
        {title} <small>{hint}</small>
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface RowsProps<T> {
  items: T[] | undefined;
  /** An empty list is left out of the case. */
  onChange: (items: T[] | undefined) => void;
  nameOf: (position: number) => string;
  add: string;
  /** What the button adds. */
  blanks: T[];
  row: (item: T, name: string, update: Update<T>) => ComponentChildren;
}

/** A list whose items can be added and removed. */
export function Rows<T>({ items = [], onChange, nameOf, add, blanks, row }: RowsProps<T>): VNode {
  const update = useUpdate(items, (all) => onChange(all.length > 0 ? all : undefined));
  const [root, focusNext] = useListFocus<HTMLDivElement>(items.length);
  return (
    <div class="stack" ref={root}>
      {items.map((item, index) => (
        <div class="line" key={index} role="group" aria-label={nameOf(index + 1)}>
          <div class="grow stack">
            {row(item, nameOf(index + 1), (change) =>
              update((all) => changeAt(all, index, change)),
            )}
          </div>
          <Button
            icon="close"
            label={t`Remove ${nameOf(index + 1)}`}
            look="toolbar"
            onClick={() => {
              focusNext('.link');
              update((all) => all.toSpliced(index, 1));
            }}
          />
        </div>
      ))}
      <p>
        <button
          type="button"
          class="link"
          onClick={() => {
            focusNext(
              `[role=group]:nth-last-of-type(${blanks.length}) > div > :first-child :is(textarea, select)`,
            );
            update((all) => [...all, ...blanks]);
          }}
        >
          {add}
        </button>
      </p>
    </div>
  );
}
