import '../base/language';
import '@vscode/codicons/dist/codicon.css';
import { render, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ReportFile } from '../../src/editor/dashboard/protocol';
import '../base/base.css';
import '../base/charts.css';
import { CaseSheet } from '../dashboard/case/case-sheet';
import { Facts } from '../dashboard/facts';
import { useGrid } from '../dashboard/results/grid-view';
import { Header } from '../dashboard/header';
import { Results } from '../dashboard/results/results';
import type { Opened } from '../dashboard/shared';
import './theme.css';

function Page({ report, proof, facts, details }: ReportFile): VNode {
  const [opened, setOpened] = useState<Opened>();
  const grid = useGrid(report);
  const detail = details.find(({ id }) => id === opened?.caseId);
  return (
    <>
      <Header report={report} activity="idle" />
      <Results report={report} proof={proof} grid={grid} onOpen={setOpened} />
      <Facts facts={facts} />
      {detail && (
        <CaseSheet
          report={report}
          detail={detail}
          rows={grid.rows}
          focus={opened?.variant}
          onOpen={setOpened}
        />
      )}
    </>
  );
}

const file = JSON.parse(document.getElementById('report')?.textContent ?? '') as ReportFile;
const root = document.getElementById('app');
document.title = file.report.project.name;
if (root) render(<Page {...file} />, root);
