import type { VNode } from 'preact';
import type { OnOpen, Opened } from '../shared';

export function CaseLink({
  name,
  onOpen,
  ...opened
}: Opened & { name: string; onOpen: OnOpen }): VNode {
  return (
    <button type="button" class="link" onClick={() => onOpen(opened)}>
      {name}
    </button>
  );
}
