import type { VNode } from 'preact';
import { gapIntervalInWords } from '../../src/base/text';
import type { Gap, ProjectLink } from '../../src/editor/overview/protocol';
import { figure, NONE, shortDate, signed } from '../base/format';
import { send } from './host';

/** A name that opens the project behind its figures. */
export function Named({ name, project }: { name: string; project: ProjectLink | null }): VNode {
  if (!project) return <span>{name}</span>;
  return (
    <button
      type="button"
      class="link"
      title={`${project.name}, ${shortDate(project.created_at)}`}
      onClick={() => send({ type: 'project', id: project.id })}
    >
      {name}
    </button>
  );
}

export function Lift({ lift, cases }: { lift: Gap | null; cases: number }): VNode {
  return (
    <td class="number">
      {lift ? signed(lift.mean) : NONE}{' '}
      {lift && (
        <span class="faint interval">({gapIntervalInWords(lift.interval, cases, figure)})</span>
      )}
    </td>
  );
}
