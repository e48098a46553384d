import type { VNode } from 'preact';
import type { Proof, Report } from '../../../src/editor/dashboard/protocol';
import { Notice } from '../../base/controls';
import { Activity } from './activity';
import { Criteria } from './criteria';
import '../dashboard.css';
import { Dimensions } from './dimensions';
import { Execution } from './execution';
import type { Grid } from './grid-view';
import { HeatMap } from './heat-map';
import { Ranking } from './ranking';
import { inGivenOrder, type OnOpen } from '../shared';
import { ProofCard, VerdictCard } from './verdict';

export function Results({
  report,
  proof,
  grid,
  onOpen,
}: {
  report: Report;
  proof: Proof | undefined;
  grid: Grid;
  onOpen: OnOpen;
}): VNode {
  const variants = inGivenOrder(report);
  return (
    <>
      {proof ? (
        <ProofCard proof={proof} onOpen={onOpen} />
      ) : (
        <VerdictCard report={report} onOpen={onOpen} />
      )}
      {report.problems.map((problem) => (
        <Notice key={problem} level="warning">
          {problem}
        </Notice>
      ))}
      {report.cases.length > 0 && <Ranking report={report} />}
      <Activity ranking={report.ranking} />
      <Execution report={report} onOpen={onOpen} />
      <Criteria ranking={report.ranking} />
      {report.compared_cases > 0 && (
        <Dimensions dimensions={report.dimensions} variants={variants} />
      )}
      {report.cases.length > 0 && (
        <HeatMap {...grid} cases={report.cases} variants={variants} onOpen={onOpen} />
      )}
    </>
  );
}
