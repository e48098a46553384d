import { t } from '../../base/l10n';
import { term } from '../../base/terms';
import { listOf } from '../../base/text';
import { z } from '../../base/zod';
import type { Mode } from '../mode';

export const NEED_KINDS = [
  'conversation',
  'mcp',
  'network',
  'repository',
  'other_skill',
  'missing_files',
  'documents',
] as const;
export type NeedKind = (typeof NEED_KINDS)[number];

/** Something that is wanted beyond one message and a folder. `detail` is the name or the words that show it. */
export const want = z.object({ kind: z.enum(NEED_KINDS), detail: z.string() });
export type Want = z.infer<typeof want>;

/** A want, held against what a run gives. It is a public format. */
export interface Need extends Want {
  met: boolean;
  /** `text` is a guess from the skill's wording, which the user can overrule. The others are facts. */
  source: 'text' | 'cases' | 'answers';
}

/** The first of each kind. */
export function onePerKind<T extends Want>(wants: readonly T[]): T[] {
  return NEED_KINDS.flatMap((kind) => wants.find((one) => one.kind === kind) ?? []);
}

/** What a tool that no test offers stands for. */
export function kindOfTool(tool: string): NeedKind | undefined {
  if (tool.startsWith('mcp_')) return 'mcp';
  if (/^Web(Fetch|Search)$/.test(tool)) return 'network';
  return /^(AskUserQuestion|E(nter|xit)PlanMode)$/.test(tool) ? 'conversation' : undefined;
}

/** Such as: the network ("gh pr view") and another skill ("pantry"). */
export function wantsInWords(wants: readonly Want[]): string {
  return listOf(
    onePerKind(wants).map(({ kind, detail }) => t`${term(kind)} ("${detail}")`),
    NEED_KINDS.length,
  );
}

/** Each need, and whether this run meets it. Empty when there are none. */
export function needsInWords(needs: readonly Need[]): string {
  const guessed = needs.filter(({ source, met }) => source === 'text' && !met);
  const known = needs.filter(({ source, met }) => source !== 'text' && !met);
  const met = needs.filter((one) => one.met);
  return [
    known.length > 0 && t`Needs ${wantsInWords(known)}: not provided.`,
    guessed.length > 0 && t`Seems to need ${wantsInWords(guessed)}: not provided.`,
    met.length > 0 && t`Needs ${wantsInWords(met)}: provided.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** One skill's part of a quote. It is a public format. */
export interface QuotedSkill {
  /** Set in a check, where every skill is in the library. */
  id?: string;
  /** Its plugin or folder. */
  group?: string | undefined;
  name: string;
  mode: Mode;
  /** Those that will be run, and those that cannot be. */
  cases: number;
  cases_left_out: number;
  cost_usd: number;
  needs: Need[];
}
