import type { ProjectConfig } from '../workspace/projects/project-config';

export type ProjectKindName = 'comparison' | NonNullable<ProjectConfig['study']>['kind'];

export type ProjectTab =
  | 'results'
  | 'analysis'
  | 'rules'
  | 'recompose'
  | 'iterate'
  | 'parts'
  | 'triggers'
  | 'judge'
  | 'baseline'
  | 'environment';

/** What a project is for, and so what can be done with it. `reports/finding.ts` has what each finds. */
export interface ProjectKind {
  name: ProjectKindName;
  tabs: [ProjectTab, ...ProjectTab[]];
  /** Its variants are ranked, so it has a verdict, gates and a report to export. */
  isRanked: boolean;
  /** It compares the user's skills: it counts in their standings, and can be extended, analysed and recomposed. */
  comparesSkills: boolean;
  /** Its scores stand as they fell: it takes nothing from the cache, and is never retried, overridden or cloned. */
  isFinal: boolean;
  /** What an iteration on it edits, if it can have one. */
  iterates?: 'body' | 'description';
}

const AUDIT_TABS = ['judge', 'baseline', 'environment'] as const;
const PLAIN = { isRanked: true, comparesSkills: false, isFinal: false };

const KINDS: Record<ProjectKindName, Omit<ProjectKind, 'name'>> = {
  comparison: {
    ...PLAIN,
    tabs: ['results', 'analysis', 'rules', 'recompose', 'iterate', ...AUDIT_TABS],
    comparesSkills: true,
    iterates: 'body',
  },
  segments: { ...PLAIN, tabs: ['parts'], isRanked: false },
  triggers: { ...PLAIN, tabs: ['triggers', 'iterate'], iterates: 'description' },
  proof: { ...PLAIN, tabs: ['results', ...AUDIT_TABS], isFinal: true },
};

export function kindOf({ study, made_by }: Pick<ProjectConfig, 'study' | 'made_by'>): ProjectKind {
  const name = study?.kind ?? 'comparison';
  // Another program's results can be read, and not built on.
  const readOnly: Partial<ProjectKind> = { tabs: ['results', ...AUDIT_TABS], iterates: undefined };
  return { name, ...KINDS[name], ...(made_by && readOnly) };
}
