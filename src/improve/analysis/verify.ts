import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { estimateTokens, oneLine } from '../../base/text';
import { CONTROL, type Variant } from '../../compare/design';
import type { ScoreTable } from '../../compare/report/score-table';
import { linesAt } from '../../formats/parts/places';
import { locateQuote } from '../../formats/parts/quotes';
import type { Analysis } from '../../workspace/projects/analysis';
import type { FrozenSkill } from '../sources';
import { aliasesOf, tellingCases } from './evidence';
import { measuresOf, skillFields } from './leads';
import { type KnownNames, withNames } from './names';
import type { AnalysisReply } from './prompt';

type Claims = Pick<Analysis, 'advantage_segments' | 'issues' | 'problems'>;

/** A letter or a short word is in every skill. */
const LEAST_TOKENS = 2;

/** The same passage has the same id in every analysis and measurement. */
export function passageId(variant: string, text: string): string {
  return `seg_${hashOf(variant, text).slice(0, 6)}`;
}

/** Keeps what can be traced to a skill, in that skill's own words, and says what could not. */
export function verified(
  reply: AnalysisReply,
  table: ScoreTable,
  sources: readonly FrozenSkill[],
  material: string,
): Claims {
  const names = namesIn(table, material);
  const claims: Claims = { advantage_segments: [], issues: [], problems: [] };
  const skillOf = (alias: string, claim: string): [Variant, FrozenSkill] | [] => {
    const wanted = alias
      .trim()
      .toUpperCase()
      .replace(/^SKILL_/, '');
    const variant = [...aliasesOf(table)].find(([, own]) => own === wanted)?.[0];
    const source = sources.find((one) => one.variant === variant?.key);
    if (variant && source) return [variant, source];
    claims.problems.push(
      t`The model made a claim about a skill "${oneLine(alias, 40)}" that does not exist, so it is left out: "${oneLine(claim, 120)}"`,
    );
    return [];
  };
  const measures = measuresOf(table);
  const measureOf = (named: string): string => {
    const found = measures.find(({ key, name }) => [key, name].includes(named.trim()));
    if (!found)
      claims.problems.push(
        t`The rubric has nothing called "${oneLine(named, 40)}", so the model's claim about it is shown under Overall.`,
      );
    return found?.key ?? 'total';
  };

  for (const { skill, text, type, reason, dimension } of reply.segments) {
    const [variant, source] = skillOf(skill, text);
    if (!variant || !source) continue;
    const passage = passageIn(source, text);
    if (!passage) {
      claims.problems.push(
        t`The model quoted words that are not in ${variant.label}, so they are left out: "${oneLine(text, 120)}"`,
      );
      continue;
    }
    const { content, lines } = passage;
    const id = passageId(variant.key, content);
    if (claims.advantage_segments.some((other) => other.id === id)) continue;
    claims.advantage_segments.push({
      id,
      ...skillFields(variant),
      type,
      content,
      lines,
      dimension: measureOf(dimension),
      reason: withNames(reason, names),
      as_written: reason,
    });
  }
  for (const { skill, text = '', description: as_written, dimension } of reply.weaknesses) {
    const description = withNames(as_written, names);
    const [variant, source] = skillOf(skill, description);
    if (!variant || !source) continue;
    claims.issues.push({
      ...skillFields(variant),
      dimension: measureOf(dimension),
      description,
      as_written,
      ...passageIn(source, text),
    });
  }
  return claims;
}

function passageIn(
  { content }: FrozenSkill,
  quote: string,
): { content: string; lines: [number, number] } | undefined {
  const span =
    estimateTokens(quote.trim()) < LEAST_TOKENS ? undefined : locateQuote(content, quote);
  return span && { content: content.slice(span.start, span.end), lines: linesAt(content, span) };
}

function namesIn(table: ScoreTable, material: string): KnownNames {
  // The control's own label would read as "no skill did this".
  const nameOf = (variant: Variant): string =>
    variant === CONTROL ? t`Claude with no skill` : variant.label;
  return {
    skills: new Map([...aliasesOf(table)].map(([variant, alias]) => [alias, nameOf(variant)])),
    cases: tellingCases(table).map(({ trial }) => oneLine(trial.title, 60)),
    dimensions: new Map(measuresOf(table).map(({ key, name }) => [key, name])),
    material,
  };
}
