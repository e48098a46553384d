import { t } from '../base/l10n';
import { oneLine } from '../base/text';
import { kindOf, type ProjectKindName } from '../compare/kinds';
import type { Report, VerdictKind } from '../compare/report/report';
import { summarise } from '../compare/report/summary';
import type { ResultStore } from '../compare/result-store';
import { proofNow } from '../improve/drafts/status';
import { creditOf } from '../improve/segments/credit';
import { triggersOf } from '../triggers/tally';

type Found = { sentence: string } | undefined;

const FINDERS: Record<ProjectKindName, (store: ResultStore) => Found | Promise<Found>> = {
  comparison: (store) => summarise(store).verdict,
  segments: creditOf,
  triggers: triggersOf,
  proof: proofNow,
};

/** What a project of any kind has found, in a sentence. */
export async function findingOf(store: ResultStore): Promise<string> {
  return (await FINDERS[kindOf(store.project.config).name](store))?.sentence ?? '';
}

/** A comparison's verdict in a few words, for a list of projects. */
export interface Headline {
  words: string;
  /** The whole verdict, once there is one. */
  sentence: string | undefined;
}

export function headlineOf(report: Report): Headline | undefined {
  const { verdict, ranking } = report;
  const { kind, leader, winner_variant, sentence } = verdict;
  if (leader) return { words: t`${oneLine(leader.label, 40)} leads`, sentence: undefined };
  const { label = '', lift } = ranking.find(({ variant }) => variant === winner_variant) ?? {};
  const name = oneLine(label, 40);
  const words: Record<VerdictKind, string | undefined> = {
    winner:
      lift && lift.interval[0] <= 0
        ? t`${name} wins, with no clear gain over no skill`
        : t`${name} wins`,
    helps: t`helps`,
    hurts: t`hurts`,
    equivalent: t`equivalent`,
    undecided: verdict.gap ? undecidedInWords(report) : undefined,
    incomplete: undefined,
  };
  return words[kind] ? { words: words[kind], sentence } : undefined;
}

function undecidedInWords({ verdict: { edge, next_step }, ranking }: Report): string {
  const holder = ranking.find(({ variant }) => variant === edge?.variant);
  if (holder) return t`${oneLine(holder.label, 40)} is ahead more often`;
  return next_step?.kind === 'harder' ? t`cases too easy` : t`undecided`;
}
