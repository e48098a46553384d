import * as vscode from 'vscode';
import { toAssayError } from '../../base/errors';
import { term } from '../../base/terms';
import { oneLine } from '../../base/text';
import type { Library } from '../../library';
import { casesOf, type Suite, suitesIn } from './outline';

export const childrenOf = (items: vscode.TestItemCollection): vscode.TestItem[] =>
  [...items].map(([, item]) => item);

/** The Testing view's rows: skills, their baselines, and the cases of those that have been opened. */
export class TestItems {
  readonly suites = new WeakMap<vscode.TestItem, Suite>();

  constructor(private readonly controller: vscode.TestController) {}

  /** Rows that are still there stay the same objects, so that they keep their results. */
  async sync(library: Library): Promise<void> {
    const { items } = this.controller;
    const skills = [];
    for (const [skill, suites] of await suitesIn(library)) {
      const uri = skill.file ? vscode.Uri.file(skill.file) : undefined;
      // A row's file cannot be changed, so a skill that has moved gets a new row.
      if (items.get(rowId(skill.id))?.uri?.path !== uri?.path) items.delete(rowId(skill.id));
      const row = this.rowIn(items, skill.id, oneLine(skill.name), uri);
      const rows = suites.map((suite) => {
        const item = this.rowIn(row.children, suite.key, suite.label, suite.uri);
        this.suites.set(item, suite);
        return Object.assign(item, { canResolveChildren: true });
      });
      row.children.replace(rows);
      for (const item of rows.filter(({ children, error }) => children.size > 0 || error))
        await this.open(library, item);
      skills.push(row);
    }
    items.replace(skills);
  }

  async open(library: Library, item: vscode.TestItem): Promise<void> {
    const suite = this.suites.get(item);
    if (!suite) return;
    try {
      const rows = (await casesOf(library, suite)).map(({ id, label, category, line }, index) =>
        Object.assign(this.rowIn(item.children, id, label, suite.uri), {
          description: category === 'standard' ? undefined : term(category),
          range: line === undefined ? undefined : new vscode.Range(line, 0, line, 0),
          sortText: String(index).padStart(6, '0'),
        }),
      );
      item.children.replace(rows);
      item.error = undefined;
    } catch (error) {
      item.error = new vscode.MarkdownString().appendText(oneLine(toAssayError(error).advice, 500));
    }
  }

  /** The case at this `pathOf`, if it is still there. */
  async find(
    library: Library,
    [skill = '', suite = '', id = '']: string[],
  ): Promise<vscode.TestItem | undefined> {
    const parent = this.controller.items.get(skill)?.children.get(suite);
    if (parent?.children.size === 0) await this.open(library, parent);
    return parent?.children.get(id);
  }

  private rowIn(
    parent: vscode.TestItemCollection,
    id: string,
    label: string,
    uri: vscode.Uri | undefined,
  ): vscode.TestItem {
    const known = parent.get(rowId(id));
    return known
      ? Object.assign(known, { label })
      : this.controller.createTestItem(rowId(id), label, uri);
  }
}

/** VS Code joins ids with a NUL, and refuses one that has it. */
const rowId = (id: string): string => JSON.stringify(id);
export const pathOf = ({ parent, id }: vscode.TestItem): string[] => [
  ...(parent ? pathOf(parent) : []),
  id,
];
export const caseIdOf = ({ id }: vscode.TestItem): string => JSON.parse(id) as string;
