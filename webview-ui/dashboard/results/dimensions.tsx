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
      title={t`Where the points come from`}
      hint={
        rubrics.length > 1
          ? t`These are the average points for each thing that the judge grades on, in the ${rubrics.join(t` and `)} rubrics.`
          : rubrics[0]
            ? t`These are the average points for each thing that the judge grades on, in the ${rubrics[0]} rubric.`
            : t`These cases are scored on their checks only.`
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
