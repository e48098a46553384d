import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import { Badge, Icon } from './controls';

interface Props<Id> {
  /** An extra tab stays behind "More", unless it is the open one. */
  tabs: { id: Id; title: string; badge?: string | undefined; isExtra?: boolean }[];
  open: Id;
  onOpen: (id: Id) => void;
}

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** One tab stop; the arrow keys move between the tabs. */
export function Tabs<Id extends string>({ tabs, open, onOpen }: Props<Id>): VNode {
  const [showsAll, showAll] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const main = tabs.filter(({ isExtra }) => !isExtra);
  const extra = tabs.filter(({ isExtra }) => isExtra);
  // "More" would take as much room as a single tab.
  const hasMore = extra.length > 1;
  const shown = [...main, ...extra.filter(({ id }) => showsAll || !hasMore || id === open)];
  const tabAt = (index: number): HTMLElement | undefined =>
    list.current?.querySelectorAll('button')[index];
  // The tabs appear before the button, where the Tab key would not lead.
  useLayoutEffect(() => {
    if (showsAll) tabAt(main.length)?.focus();
  }, [showsAll]);

  const move = (event: KeyboardEvent, from: number): void => {
    const step = STEPS[event.key];
    if (!step) return;
    const next = tabAt((from + step + shown.length) % shown.length);
    next?.focus();
    next?.click();
  };
  return (
    <div class="tabs">
      <div ref={list} role="tablist">
        {shown.map(({ id, title, badge }, index) => (
          <button
            key={id}
            type="button"
            role="tab"
            aria-selected={id === open}
            tabIndex={id === open ? 0 : -1}
            onClick={() => onOpen(id)}
            onKeyDown={(event) => move(event, index)}
          >
            {title} {badge && <Badge>{badge}</Badge>}
          </button>
        ))}
      </div>
      {hasMore && (
        <button
          type="button"
          aria-expanded={showsAll}
          title={extra.map(({ title }) => title).join(' · ')}
          onClick={() => showAll(!showsAll)}
        >
          {showsAll ? t`Fewer` : t`More`}
          <Icon name={showsAll ? 'chevron-left' : 'chevron-right'} />
        </button>
      )}
    </div>
  );
}
