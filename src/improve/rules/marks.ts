import { basename } from 'node:path';
import { memoised } from '../../base/memo';
import type { Span } from '../../formats/parts/outline';
import { locate } from '../../formats/parts/places';
import type { Project } from '../../workspace/projects/project';
import {
  RulesFolder,
  type RuleTally,
  type SkillRule,
  type StoredFindings,
} from '../../workspace/projects/rules';
import { textHash } from '../sources';

/** A checked rule, where the skill says it today. */
export interface RuleMark {
  rule: SkillRule & RuleTally;
  number: number;
  project: Project;
  variant: string;
  spans: Span[];
  /** The skill has been edited since. */
  stale: boolean;
}

interface SkillFindings extends StoredFindings {
  project: Project;
  variant: string;
}

/** An editor asks at each keystroke, and lists the projects anew whenever their files change. */
const findingsIn = memoised(async (projects: readonly Project[]): Promise<SkillFindings[]> => {
  const skills = projects.flatMap((project) =>
    project.config.skills.map(async ({ local_path }) => {
      const variant = basename(local_path);
      const found = await new RulesFolder(project.dir, variant).findings().catch(() => undefined);
      return found?.rules.length ? [{ ...found, project, variant }] : [];
    }),
  );
  const isSimulated = ({ project }: SkillFindings): number => Number(project.config.simulated);
  return (await Promise.all(skills)).flat().sort((a, b) => isSimulated(a) - isSimulated(b));
});

/**
 * What is known of the rules in a text: from a check of this very text, or else of the last text
 * that its file had. `projects` are newest first, and a real one goes before a simulated one.
 */
export async function ruleMarksOn(
  content: string,
  projects: readonly Project[],
  sourcePath?: string,
): Promise<RuleMark[]> {
  const [all, own] = [await findingsIn(projects), textHash(content)];
  const found =
    all.find(({ content_hash }) => content_hash === own) ??
    all.find(({ source_path }) => sourcePath !== undefined && source_path === sourcePath);
  if (!found) return [];
  const { project, variant } = found;
  const stale = found.content_hash !== own;
  return found.rules.flatMap((rule, index) => {
    const spans = rule.passages.flatMap(({ start, end, text }) =>
      content.slice(start, end) === text ? { start, end } : (locate(content, text) ?? []),
    );
    return spans.length > 0 ? { rule, number: index + 1, project, variant, spans, stale } : [];
  });
}
