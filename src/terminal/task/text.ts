import { join } from 'node:path';
import { term } from '../../base/terms';
import { dollars, listOf, oneLine, printable } from '../../base/text';
import { stepInWords, type TaskReport } from '../../tasks';
import type { TaskPlan } from '../../workspace';
import { labelled } from '../jobs/quote-text';
import { problemLines, table } from '../layout';

export function planText({ changes, steps }: TaskPlan): string {
  return [
    'The plan:',
    ...changes.map((change) => `  - ${oneLine(change, 1000)}`),
    ...(steps.length > 0 ? ['In the browser:'] : []),
    ...steps.map((step, index) => `  ${index + 1}. ${stepInWords(step)}`),
  ].join('\n');
}

export function taskText(task: TaskReport): string {
  const { id, name, status, stage, attempts, changed, commit, base } = task;
  const last = attempts.at(-1)?.verification;
  const rows: [string, string | null | false][] = [
    ['Task', `${name} (${id.slice(0, 8)})`],
    ['Status', `${term(status)}${stage === 'done' ? '' : ` at ${stage}`}. ${task.sentence}`],
    ...attempts.map(({ summary, verification }, index): [string, string] => [
      `Attempt ${index + 1}`,
      `${summary} ${verification?.finding ?? ''}`,
    ]),
    ['Changed', listOf(changed, 10)],
    ['Review', commit && `git diff ${base.slice(0, 8)} ${commit.slice(0, 8)}`],
    ['Worktree', task.worktree],
    ['Output', join(task.folder, 'output')],
    ['Notice', task.notice_problem],
    ['Cost', dollars(task.usage.cost_usd)],
  ];
  const lines = rows.flatMap(([label, value]) => (value ? labelled(label, value) : []));
  return [...lines, ...(last?.excerpt && !last.passed ? ['', printable(last.excerpt)] : [])].join(
    '\n',
  );
}

export function listText(tasks: TaskReport[], problems: string[]): string {
  const listing = table(
    [
      { title: 'Id', cell: ({ id }) => id.slice(0, 8) },
      { title: 'Name', cell: ({ name }) => name },
      { title: 'Status', cell: ({ status }) => term(status) },
      { title: 'Stage', cell: ({ stage }) => stage },
      { title: 'Branch', cell: ({ branch }) => branch },
      { title: 'Cost', cell: ({ usage }) => dollars(usage.cost_usd), right: true },
    ],
    tasks,
  );
  const lines = [tasks.length > 0 ? listing : 'No tasks yet.', ...problemLines('Broken', problems)];
  return lines.join('\n');
}
