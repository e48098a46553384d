import { extname } from 'node:path';
import { AssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import {
  DEFAULT_PASS_SCORE,
  environmentOf,
  exportReport,
  type GateRequest,
  REPORT_FORMATS,
  type ReportFormat,
} from '../../reports';
import { writeText } from '../../workspace';
import type { AssayCommand } from '../assay-command';
import { type CommonOptions, score, withGateOptions } from '../options';
import type { CommandReply } from '../output';
import { decideGates, gatedReply, loadStore } from './project-reply';

interface ReportOptions extends CommonOptions, GateRequest {
  format?: ReportFormat | 'text';
  output?: string;
  passScore: number;
}

const FORMATS = Object.keys(REPORT_FORMATS) as ReportFormat[];

export function addReportCommand(assay: AssayCommand): void {
  const command = assay
    .onProject('report', "print a project's ranking and verdict, or export it")
    .choice('--format <format>', "the format (default: text, or by the file's ending)", [
      'text',
      ...FORMATS,
    ])
    .option('-o, --output <file>', 'write the report to this file')
    .number(
      '--pass-score <score>',
      'in a JUnit report, a case fails below this score',
      score,
      DEFAULT_PASS_SCORE,
    );
  withGateOptions(command).handle(report);
}

function formatFor(file: string): ReportFormat {
  const format = FORMATS.find((one) => `.${REPORT_FORMATS[one]}` === extname(file).toLowerCase());
  if (format) return format;
  throw new AssayError('BAD_USAGE', `The ending of ${file} names no format.`, 'Add --format.');
}

async function report(project: string, options: ReportOptions): Promise<CommandReply> {
  const { output, passScore, format = output ? formatFor(output) : 'text' } = options;
  const store = await loadStore(project, options);
  const reply = await gatedReply(options)(store, { environment: await environmentOf(store) });
  const isOwnText = format === 'text' || format === 'json';
  if (isOwnText && !output) return reply;

  const content = isOwnText
    ? `${format === 'text' ? reply.text : JSON.stringify(reply.json, null, 2)}\n`
    : await exportReport(store, format, { passScore, gates: decideGates(store, options).gates });
  if (!output)
    return { ...reply, json: { ...reply.json, content }, text: content.replace(/\n$/, '') };
  await writeText(output, content);
  return {
    ...reply,
    json: { ...reply.json, file: output },
    text: `Wrote ${oneLine(output, 500)}.`,
  };
}
