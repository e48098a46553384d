import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from '../base/lazy/yaml';
import { oneLine } from '../base/text';
import { parseSkill } from '../formats/skill';
import { ifPresent } from '../system/files';
import { writeText } from '../workspace/storage';
import { type Note, NOTE_TYPES } from './notes';

const INDEX = 'MEMORY.md';
const ENTRY = /^- \[[^\]]*\]\(([\w-]+)\.md\): (.*)$/;

/** Notes as Markdown files beside an index, which the user may edit. A note that the index lacks is forgotten. */
export class Notebook {
  constructor(
    private readonly dir: string,
    private readonly title: string,
  ) {}

  /** The oldest first. */
  async read(): Promise<Note[]> {
    const entries = (await this.index()).map((line) => ENTRY.exec(line)).filter((one) => !!one);
    return Promise.all(
      entries.map(async ([, name = '', summary = '']) => {
        const { fields, body } = parseSkill((await this.textOf(`${name}.md`)) ?? summary).value;
        const type = NOTE_TYPES.find((one) => one === fields.type) ?? 'project';
        return { name, type, summary, body: body.trim() };
      }),
    );
  }

  /** Adds a note, or replaces the one of that name. */
  async write(note: Note): Promise<void> {
    const others = (await this.index()).filter((line) => ENTRY.exec(line)?.[1] !== note.name);
    const [{ name, type }, description] = [note, oneLine(note.summary, 400)];
    const line = `- [${name}](${name}.md): ${description}`;
    const header = stringify({ name, description, type }, { lineWidth: 0 });
    await writeText(join(this.dir, `${name}.md`), `---\n${header}---\n\n${note.body}\n`);
    await writeText(join(this.dir, INDEX), `${[...others, line].join('\n')}\n`);
  }

  private async index(): Promise<string[]> {
    return (await this.textOf(INDEX))?.trimEnd().split(/\r?\n/) ?? [`# ${this.title}`, ''];
  }

  private textOf(file: string): Promise<string | undefined> {
    return ifPresent(readFile(join(this.dir, file), 'utf8'));
  }
}
