import { oneLine } from '../../base/text';
import type { Job, JobQuote } from '../../runner';
import type { CommandReply } from '../output';
import { quotedSkillsText } from '../overview/text';

export const labelled = (label: string, value: string): string =>
  `${label.padEnd(9)} ${oneLine(value, 2000)}`;

export function quoteLines({ rows, skills = [], notes }: JobQuote): string[] {
  return [
    ...rows.map((row) => labelled(...row)),
    ...quotedSkillsText(skills),
    ...notes.map((note) => labelled('Note', note)),
  ];
}

export function dryRunReply({ quote, commands }: Job<unknown>): CommandReply {
  const [lines, runs] = [
    quoteLines(quote),
    commands ? [...commands.lines, ...commands.unconfined] : [],
  ];
  return {
    json: { quote: { ...(quote.json ?? { lines }), commands: runs } },
    text: [...lines, ...runs.map((line) => labelled('Runs', line))].join('\n'),
  };
}
