// How a skill stands, for the overview and for its own page.
import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { term } from '../../src/base/terms';
import type { SkillFinding, SkillStanding, Staleness } from '../../src/editor/overview/protocol';

export const FINDINGS: Record<SkillFinding, [icon: string, words: string]> = {
  helps: ['pass', t`Helps`],
  unclear: ['question', t`Undecided`],
  no_gain: ['dash', t`No gain`],
  hurts: ['error', t`Hurts`],
  untestable: ['circle-slash', t`Cannot be tested`],
  scored: ['history', t`Scored`],
  untested: ['circle-large-outline', t`Untested`],
};

const CHANGED: Record<Staleness, string> = {
  skill: t`skill changed`,
  baseline: t`cases changed`,
  model: t`model changed`,
};

export function Stale({ stale }: { stale: Staleness[] }): VNode | null {
  if (stale.length === 0) return null;
  return <span class="badge">{t`stale: ${stale.map((what) => CHANGED[what]).join(', ')}`}</span>;
}

export function notesOn({ needs, warnings, lint }: SkillStanding): string[] {
  const guesses = needs
    .filter(({ source, met }) => source === 'text' && !met)
    .map(
      ({ kind, detail }) =>
        t`It seems to need ${term(kind)} ("${detail}"), which its test does not provide.`,
    );
  return [...warnings, ...guesses, ...lint.map(({ message }) => message)];
}
