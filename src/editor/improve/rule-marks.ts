import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { findingName, followedInWords, type RuleMark, ruleMarksOn, ruleNote } from '../../improve';
import type { RuleFinding } from '../../workspace';
import { Host } from '../host';
import { commandLink, MARK_LOOKS, type MarkLook, registerLineMarks } from './line-marks';

const LOOKS: Record<RuleFinding | 'stale', MarkLook> = {
  works: MARK_LOOKS.good,
  ignored: MARK_LOOKS.bad,
  unneeded: { icon: 'unneeded', bar: 'unclear-bar' },
  unexercised: { icon: 'unexercised', bar: 'unclear-bar' },
  unclear: MARK_LOOKS.unclear,
  stale: MARK_LOOKS.stale,
};

/** Shows which rules work on the skill's own lines, like code coverage. */
export function registerRuleMarks(host: Host): vscode.Disposable {
  return registerLineMarks(host, Object.values(LOOKS), async (...text) =>
    (await ruleMarksOn(...text)).flatMap((mark) =>
      mark.spans.map((span, index) => ({
        look: LOOKS[mark.stale ? 'stale' : mark.rule.finding],
        span,
        label: index === 0 ? labelOf(mark) : '',
        brief: mark.stale ? t`stale` : findingName(mark.rule.finding),
        opens: ['assay.showRules', mark.project.dir],
        hover: hoverOf(mark),
      })),
    ),
  );
}

function labelOf({ rule, stale, project }: RuleMark): string {
  const { cases, followed_with, followed_without } = rule;
  const words = [
    findingName(rule.finding),
    cases > 0 && t`followed in ${followed_with} of ${cases}`,
    cases > 0 && followed_without !== null && t`${followed_without} with no skill`,
    project.config.simulated && t`simulated`,
    stale && t`stale`,
  ];
  return words.filter(Boolean).join(' · ');
}

function hoverOf({ rule, number, stale, project }: RuleMark): vscode.MarkdownString {
  const hover = new vscode.MarkdownString();
  hover.isTrusted = { enabledCommands: ['assay.showRules'] };
  hover.appendMarkdown(t`**Rule ${number}: ${findingName(rule.finding)}.** ${ruleNote(rule)}\n\n`);
  // The model's words stay text.
  for (const words of [rule.text, rule.when && t`When: ${rule.when}`, followedInWords(rule)].filter(
    Boolean,
  ))
    hover.appendText(oneLine(words, 600)).appendMarkdown('\n\n');
  if (stale) hover.appendMarkdown(t`The skill has been edited since this was measured.\n\n`);
  return hover.appendMarkdown(
    commandLink(t`All Rules and Next Steps`, 'assay.showRules', project.dir),
  );
}
