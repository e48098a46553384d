import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { plural, signed } from '../../base/text';
import { effectInWords, type Mark, marksOn } from '../../improve';
import type { Host } from '../host';
import { commandLink, MARK_LOOKS, registerLineMarks } from './line-marks';

const LOOKS = { helps: MARK_LOOKS.good, hurts: MARK_LOOKS.bad, unclear: MARK_LOOKS.unclear };

/** Shows what each measured part is worth, on the skill's own lines. */
export function registerPartMarks(host: Host): vscode.Disposable {
  return registerLineMarks(host, Object.values(MARK_LOOKS), async (...text) =>
    (await marksOn(...text)).map((mark) => ({
      look: mark.stale ? MARK_LOOKS.stale : LOOKS[mark.segment.finding],
      span: mark.span,
      label: labelOf(mark),
      brief: mark.stale ? t`stale` : term(mark.segment.finding),
      opens: ['assay.openDashboard', mark.project.dir],
      hover: hoverOf(mark),
    })),
  );
}

function labelOf({ segment, stale, project }: Mark): string {
  const words = [
    term(segment.finding),
    effectInWords(segment),
    plural(segment.tokens, 'token'),
    project.config.simulated && t`simulated`,
    stale && t`stale`,
  ];
  return words.filter(Boolean).join(' · ');
}

function hoverOf({ segment, stale, project }: Mark): vscode.MarkdownString {
  const hover = new vscode.MarkdownString();
  hover.isTrusted = { enabledCommands: ['assay.openDashboard', 'assay.measureParts'] };
  hover.appendMarkdown(
    t`**Part ${segment.number}: ${segment.note}.** Its effect on the score, in points: ${effectInWords(segment)}.\n\n`,
  );
  if (stale) hover.appendMarkdown(t`The skill has been edited since this was measured.\n\n`);
  for (const { name, effect } of segment.dimensions)
    hover
      .appendMarkdown('- ')
      .appendText(`${name.replace(/\s+/g, ' ')} ${signed(effect)}`)
      .appendMarkdown('\n');
  const links = [
    commandLink(t`See All Parts`, 'assay.openDashboard', project.dir),
    segment.divisible &&
      !stale &&
      commandLink(t`Measure the smaller parts inside it`, 'assay.measureParts', {
        dir: project.dir,
        part: segment.number,
      }),
  ];
  return hover.appendMarkdown(`\n${links.filter(Boolean).join(' · ')}`);
}
