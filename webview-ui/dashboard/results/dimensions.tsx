import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { RankedVariant, Report } from '../../../src/editor/dashboard/protocol';
import { BarCharts, type Chart } from '../../base/bar-charts';
import { Section } from '../../base/controls';

export function Dimensions({
  dimensions,
  variants,
}: {
  dimensions: Report['dimensions'];
  variants: RankedVariant[];
}): VNode {
  const charts: Chart<RankedVariant>[] = dimensions.map(({ key, name, max }) => ({
    name,
    max,
    valueOf: ({ score_breakdown }) => score_breakdown[key] ?? null,
  }));
  if (variants.some(({ checks_passed }) => checks_passed !== null)) {
    charts.push({
      name: t`Checks passed`,
      max: 100,
      valueOf: (variant) => variant.checks_passed,
    });
  }
  const rubrics = [...new Set(dimensions.map(({ rubric }) => rubric))];
  return (
    <Section
      title={t`Dimensions`}
      hint={
        rubrics.length > 1
          ? t`mean points on the ${rubrics.join(t` and `)} rubrics`
          : rubrics[0]
            ? t`mean points on the ${rubrics[0]} rubric`
            : t`no rubric: only checks score`
      }
    >
      <BarCharts
        charts={charts}
        rows={variants}
        isMuted={({ control, dropped }) => control || dropped !== null}
      />
    </Section>
  );
}
