import { posix } from 'node:path';
import { Parser } from '../../base/lazy/office';
import { extractText, getDocumentProxy } from '../../base/lazy/pdf';
import { Refusal } from '../import/notes';
import { sheetsWithFormulas } from '../import/tables/xlsx';
import { unzip } from '../import/unpack';

export const DOCUMENT_FILE = /\.(docx|xlsx|pptx|pdf)$/i;

const READERS: Record<string, ((bytes: Buffer) => string | Promise<string>) | undefined> = {
  '.docx': (bytes) =>
    partsOf(bytes, /^word\/(document|(header|footer)\d*|footnotes|endnotes|comments)\.xml$/)
      .map(([name, xml]) => [name.includes('document') ? '' : headingOf(name), wordsOf(xml)])
      .flatMap(([heading, words]) => (words ? [heading, words].filter(Boolean) : []))
      .join('\n'),
  '.pptx': (bytes) =>
    partsOf(bytes, /^ppt\/(slides|notesSlides)\/\w+\.xml$/)
      .sort(([a], [b]) => Number(a.includes('notes')) - Number(b.includes('notes')))
      .map(([name, xml]) => `${headingOf(name)}\n${wordsOf(xml)}`)
      .join('\n'),
  '.xlsx': async (bytes) =>
    (await sheetsWithFormulas(bytes))
      .flatMap(({ sheet, rows }) => [`(sheet ${sheet})`, ...rows.map((row) => row.join(' | '))])
      .join('\n'),
  '.pdf': async (bytes) => {
    // Its warnings would land in the user's terminal.
    const { text } = await extractText(
      await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }),
    );
    return text.map((page, index) => `(page ${index + 1})\n${page}`).join('\n');
  },
};

/** The text of a Word, Excel, PowerPoint or PDF file. Undefined for any other file, and for one that does not open. */
export async function documentText(path: string, bytes: Buffer): Promise<string | undefined> {
  try {
    return await READERS[posix.extname(path).toLowerCase()]?.(bytes);
  } catch {
    return undefined;
  }
}

function partsOf(bytes: Buffer, wanted: RegExp): [name: string, xml: string][] {
  const parts = Object.entries(unzip(bytes, wanted));
  if (parts.length === 0) throw new Refusal('it has no text');
  return parts
    .map(([name, part]): [string, string] => [name, part.toString()])
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
}

const headingOf = (part: string): string => `(${posix.parse(part).name.replace(/\d+$/, ' $&')})`;

const ENDINGS: Record<string, string | undefined> = {
  p: '\n',
  br: '\n',
  tab: '\t',
  tc: ' | ',
  tr: '\n',
};

/** A paragraph or a table's row a line. Word and PowerPoint give these tags the same names. */
function wordsOf(xml: string): string {
  const pieces: string[] = [];
  const nameOf = (tag: string): string => tag.slice(tag.indexOf(':') + 1);
  let open = '';
  const parser = new Parser();
  parser.on('openTag', (tag) => (open = nameOf(tag)));
  parser.on('text', (text, decode) => open === 't' && pieces.push(decode(text)));
  parser.on('closeTag', (tag) => {
    open = '';
    if (nameOf(tag) === 'tc' && pieces.at(-1) === '\n') pieces.pop();
    const ending = ENDINGS[nameOf(tag)];
    if (ending) pieces.push(ending);
  });
  parser.parse(xml);
  return pieces.join('').trim();
}
