import { t } from '../../base/l10n';
import { plural, signed } from '../../base/text';
import { CONTROL, fingerprintOf } from '../../compare/design';
import { largestDifferences } from '../../compare/report/differences';
import { shown } from '../../compare/report/ranking';
import { ScoreTable } from '../../compare/report/score-table';
import { verdictOf } from '../../compare/report/verdict';
import type { ResultStore } from '../../compare/result-store';
import { estimateGap } from '../../stats/interval';
import type { Proof } from '../report';

export function looksNote(looks: number): string[] {
  return looks > 1
    ? [
        t`Counting this test, you have tested on these held-back cases ${looks} times. The more often you do, the more likely a lucky result.`,
      ]
    : [];
}

/** What a test of a draft shows. Undefined for any other project. */
export function proofOf(store: ResultStore): Proof | undefined {
  const { study, margin } = store.project.config;
  const [draft, ...sources] = store.design.variants.filter((variant) => variant !== CONTROL);
  if (study?.kind !== 'proof' || !draft) return undefined;
  const { looks } = study;
  const table = new ScoreTable(store);
  const verdict = verdictOf(table, margin);
  if (verdict.kind === 'incomplete')
    return {
      outcome: 'incomplete',
      sentence: verdict.sentence,
      against: [],
      differences: null,
      looks,
    };

  const duels = sources.map((source) => ({
    source,
    gain: estimateGap(table.scores(draft), table.scores(source)),
  }));
  const rivals = duels.filter(({ source }) => fingerprintOf(source) !== fingerprintOf(draft));
  const beatenBy = rivals.find(({ gain }) => gain.interval[1] < 0 && gain.interval[0] <= -margin);
  const [hardest] = rivals.toSorted((a, b) => a.gain.interval[0] - b.gain.interval[0]);
  const decisive = beatenBy ?? hardest;
  const low = hardest?.gain.interval[0] ?? 0;
  const isBetter = low > 0 && rivals.length === duels.length;
  const outcome = beatenBy
    ? 'worse'
    : isBetter
      ? 'better'
      : low > -margin
        ? 'no_worse'
        : 'not_shown';

  const whom =
    sources.length > 1 ? t`the skills that it was made from` : t`the skill that it was made from`;
  const finding = {
    better: t`The draft beats ${sources.length > 1 ? t`all ` : ''}${whom}`,
    no_worse: t`The draft is no worse than ${whom}, to within ${plural(margin, 'point')}, but it is not proven to be better`,
    worse: t`The draft is worse`,
    not_shown: t`No proven gain, and the draft could even be worse`,
  }[outcome];
  const figure = decisive && shown(decisive.gain);
  const evidence = figure
    ? t`${signed(figure.mean)} points against ${decisive.source.label} (likely range ${figure.interval.map(signed).join(t` to `)}, 95% sure), on new answers to ${plural(table.compared.length, 'held-back case')}`
    : t`it is the same text`;
  // The author changed the base, so that is what they need explained, whichever source decides the outcome.
  const base = duels.find(({ source }) => source.key === study.base) ?? decisive;
  const own = base && base !== decisive && rivals.includes(base) ? shown(base.gain) : undefined;
  const onBase =
    own &&
    t`Against ${base?.source.label ?? ''}, which it started from, it scores ${signed(own.mean)} points (likely range ${own.interval.map(signed).join(t` to `)}).`;
  return {
    outcome,
    sentence: [t`${finding}: ${evidence}.`, ...(onBase ? [onBase] : []), ...looksNote(looks)].join(
      ' ',
    ),
    differences: base
      ? { label: base.source.label, cases: largestDifferences(table, draft, base.source) }
      : null,
    against: duels.map(({ source, gain }) => ({
      variant: source.key,
      label: source.label,
      gain: shown(gain),
    })),
    looks,
  };
}

/** A proof that could be read before its end could be stopped when it looks good. One answer that cannot be scored does not hold it up. */
export function hasEnded(proof: ResultStore): boolean {
  const { status, stop_reason } = proof.project.config;
  const isTried = stop_reason?.code === 'RESULTS_UNSCORED';
  return status === 'completed' || (isTried && proofOf(proof)?.outcome !== 'incomplete');
}
