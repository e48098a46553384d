import { stripVTControlCharacters } from 'node:util';
import { t } from '../base/l10n';
import { printable } from '../base/text';
import type { HookTrial } from './trial';

const MOST_SHOWN = 4000;
const LABEL_WIDTH = 9;

/** A trial as plain text, for the terminal and the editor alike. */
export function trialText(
  { event, tool, input, hooks }: HookTrial,
  warnings: readonly string[],
): string {
  const sections = hooks.map((hook) => {
    if ('skipped' in hook) return [hook.line, ...row(t`Not run`, hook.skipped)];
    const { exit, message } = hook;
    const unsaid = (text: string): string => (text.trim() === message ? '' : text);
    return [
      hook.line,
      ...row(t`Exit`, exit.timedOut ? t`timed out` : String(exit.code ?? t`ended by a signal`)),
      ...row(t`Effect`, hook.sentence),
      ...row(t`Message`, message),
      ...row('Stdout', unsaid(exit.stdout)),
      ...row('Stderr', unsaid(exit.stderr)),
      ...hook.warnings.flatMap((warning) => row(t`Warning`, warning)),
    ];
  });
  const text = [
    [
      t`A sample ${event} event${tool ? t` for ${tool}` : ''}`,
      ...warnings.flatMap((one) => row(t`Warning`, one)),
    ],
    ...sections,
    [t`On stdin`, JSON.stringify(input, null, 2).replace(/^/gm, '  ')],
  ]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
  return printable(stripVTControlCharacters(text));
}

function row(label: string, text: string): string[] {
  if (text.trim() === '') return [];
  const lines = text.trim().slice(0, MOST_SHOWN).split('\n');
  return lines.map((line, index) => `  ${(index === 0 ? label : '').padEnd(LABEL_WIDTH)}${line}`);
}
