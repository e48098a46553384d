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
          ? t`The judge (the model that grades) gives points for each of these, as the ${rubrics.join(t` and `)} rubrics set out. The bars show the averages.`
          : rubrics[0]
            ? t`The judge (the model that grades) gives points for each of these, as the ${rubrics[0]} rubric sets out. The bars show the averages.`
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
