import { t } from '../../base/l10n';
import { signed } from '../../base/text';
import { ResultStore } from '../../compare/result-store';
import { overlap, type Span } from '../../formats/parts/outline';
import { locate } from '../../formats/parts/places';
import type { Project } from '../../workspace/projects/project';
import type { Segment, SegmentReport } from '../report';
import { textHash } from '../sources';
import { creditOf } from './credit';

/** A measured part, where it stands in a text today. */
export interface Mark {
  segment: Segment;
  project: Project;
  span: Span;
  /** The skill has been edited since. */
  stale: boolean;
}

/** "+6.1 (3.9 to 8.3)" */
export function effectInWords({ effect, interval }: Segment): string {
  return effect === null || !interval
    ? ''
    : `${signed(effect)} (${interval.map((end) => end.toFixed(1)).join(t` to `)})`;
}

const reports = new Map<string, { at: string; report: Promise<SegmentReport> }>();

/** An editor asks at each keystroke, and a project's results change only with its file. */
function reportOf(project: Project): Promise<SegmentReport> {
  const at = project.config.updated_at;
  const known = reports.get(project.dir);
  const report = known?.at === at ? known.report : ResultStore.load(project).then(creditOf);
  reports.set(project.dir, { at, report });
  return report;
}

/**
 * What is known of the parts of a text: from the runs on this very text, or else from the last text
 * that its file had. Of `projects`, newest first, a later run hides the parts that it measured again.
 */
export async function marksOn(
  content: string,
  projects: readonly Project[],
  sourcePath?: string,
): Promise<Mark[]> {
  const studies = projects.flatMap((project) => {
    const { study, status } = project.config;
    return study?.kind === 'segments' && status !== 'running' ? { project, ...study } : [];
  });
  if (studies.length === 0) return [];
  const own = textHash(content);
  const latest =
    studies.find(({ content_hash }) => content_hash === own) ??
    studies.find(({ source_path }) => sourcePath !== undefined && source_path === sourcePath);
  const wanted = studies.filter(({ content_hash }) => content_hash === latest?.content_hash);
  const isReal = ({ project }: (typeof studies)[number]): boolean => !project.config.simulated;

  const marks: Mark[] = [];
  for (const { project, content_hash } of wanted.some(isReal) ? wanted.filter(isReal) : wanted) {
    const { segments = [], whole } = (await reportOf(project).catch(() => undefined)) ?? {};
    const taken = marks.map(({ segment }) => segment);
    for (const segment of whole ? segments : []) {
      const stale = content_hash !== own;
      const isInPlace = content.slice(segment.start, segment.end) === segment.text;
      const span = isInPlace ? segment : locate(content, segment.text);
      if (span && !taken.some((other) => overlap(other, segment)))
        marks.push({ segment, project, stale, span });
    }
  }
  return marks.sort((a, b) => a.span.start - b.span.start);
}
