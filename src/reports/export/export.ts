import pMap from 'p-map';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { kindOf } from '../../compare/kinds';
import { trialDetail } from '../../compare/report/case-detail';
import { summarise } from '../../compare/report/summary';
import type { ResultStore } from '../../compare/result-store';
import { proofNow } from '../../improve/drafts/status';
import { READ_AT_ONCE, toJson } from '../../workspace/storage';
import { DEFAULT_PASS_SCORE } from '../case-outcome';
import { environmentOf, factsOf } from '../environment';
import type { Gate } from '../report';
import { toCsv } from './csv';
import { toHtml } from './html';
import { toJunit } from './junit';
import { toMarkdown } from './markdown';

/** With the ending of each one's file. */
export const REPORT_FORMATS = { html: 'html', md: 'md', csv: 'csv', json: 'json', junit: 'xml' };
export type ReportFormat = keyof typeof REPORT_FORMATS;

export interface ExportOptions {
  passScore?: number | undefined;
  gates?: readonly Gate[] | undefined;
}

/** The whole text of a project's report. */
export async function exportReport(
  store: ResultStore,
  format: ReportFormat,
  { passScore = DEFAULT_PASS_SCORE, gates = [] }: ExportOptions = {},
): Promise<string> {
  if (!kindOf(store.project.config).isRanked) {
    const message = t`A measurement of a skill's parts has no ranking to export.`;
    throw new AssayError('BAD_USAGE', message, t`"assay report --json" gives its findings.`);
  }
  const [report, proof, environment] = [
    summarise(store),
    await proofNow(store),
    await environmentOf(store),
  ];
  if (format === 'json') return toJson({ ...report, proof, environment });
  const head = { report, proof, facts: factsOf(environment) };
  if (format === 'md') return toMarkdown(head, gates);

  const details = await pMap(
    store.design.trials,
    (trial) => trialDetail(store, trial),
    READ_AT_ONCE,
  );
  const file = { ...head, details };
  if (format === 'csv') return toCsv(file);
  return format === 'junit' ? toJunit(file, passScore) : toHtml(file);
}
