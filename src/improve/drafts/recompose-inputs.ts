import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { findVariant } from '../../compare/find-slot';
import type { ResultStore } from '../../compare/result-store';
import { covers, overlap, type Span } from '../../formats/parts/outline';
import { linesAt, locate } from '../../formats/parts/places';
import { locateQuote } from '../../formats/parts/quotes';
import { parseSkill } from '../../formats/skill';
import {
  type Choices,
  readAnalysis,
  readChoices,
  writeChoices,
} from '../../workspace/projects/analysis';
import { listProjects, type Project } from '../../workspace/projects/project';
import { inputHash } from '../../workspace/provenance';
import { rankedSkills, unsealedTable } from '../analysis/leads';
import { passageId } from '../analysis/verify';
import { weaknessesIn } from '../analysis/weaknesses';
import type { Candidate, RecomposeInputs } from '../report';
import { effectInWords, marksOn } from '../segments/marks';
import { type FrozenSkill, sourceIn, sourcesOf } from '../sources';

/** A candidate, with how high it ranks and whether it is ticked unless the user says otherwise. */
type Offer = Omit<Candidate, 'id' | 'label' | 'lines' | 'variant'> & { rank: number };

/** The passages to choose from: the measured ones first, except that those that hurt come last. */
export async function recomposeInputsOf(
  store: ResultStore,
  choices?: Choices,
): Promise<RecomposeInputs> {
  const { project } = store;
  const frozen = await sourcesOf(project);
  const sources = rankedSkills(unsealedTable(store)).map(({ key }) => sourceIn(frozen, key));
  const { base, kept, selected, rules } = choices ?? (await readChoices(project.dir));
  const [analysis, studies] = await Promise.all([readAnalysis(project.dir), studiesFor(store)]);

  const offers = new Map<string, Candidate & Offer>();
  for (const source of sources) {
    const { variant, label, content } = source;
    const measured = (await marksOn(content, studies)).map(({ segment }) => segment);
    const offer = (span: Span | undefined, given: Omit<Offer, 'text'>): void => {
      if (!span) return;
      const text = content.slice(span.start, span.end);
      const id = passageId(variant, text);
      if (offers.has(id) && given.origin === 'analysis') return;
      offers.set(id, {
        ...given,
        id,
        variant,
        label,
        text,
        lines: linesAt(content, span),
        kept: kept[id] ?? given.kept,
      });
    };
    for (const segment of measured) {
      const { finding, effect, note } = segment;
      const rank = { helps: 400, unclear: 200, hurts: -400 }[finding] + (effect ?? 0);
      offer(locate(content, segment.text), {
        origin: 'measured',
        finding,
        rank,
        kept: finding === 'helps',
        note: `${effectInWords(segment)}: ${note}`,
      });
    }
    const weaknesses = weaknessesIn(content, analysis);
    for (const [index, claim] of analysis?.advantage_segments.entries() ?? []) {
      const span = claim.variant === variant && locate(content, claim.content);
      if (!span) continue;
      // A measurement outranks the model's opinion of the same words.
      const isSettled = measured.some((part) =>
        part.finding === 'hurts'
          ? overlap(part, span)
          : part.finding === 'helps' && covers(part, span),
      );
      // To keep it word for word would forbid the very edit that the analysis asks for.
      const fault = weaknesses.find((one) => overlap(one, span));
      offer(span, {
        origin: 'analysis',
        finding: null,
        rank: -index,
        kept: !isSettled && !fault,
        note: fault ? t`It is also named as a weakness: ${fault.description}` : claim.reason,
      });
    }
    for (const { text } of selected.filter((one) => one.variant === variant))
      offer(locate(content, text), {
        origin: 'selected',
        finding: null,
        rank: 50,
        kept: true,
        note: t`Selected by you`,
      });
  }
  return {
    sources: sources.map(({ variant, label, content }) => ({
      variant,
      label,
      body: parseSkill(content).value.body,
    })),
    base: sourceIn(sources, base).variant,
    candidates: [...offers.values()]
      .sort((a, b) => b.rank - a.rank)
      .map((offer) => ({ ...offer, rank: undefined })),
    rules,
  };
}

/** A measurement that saw one of this project's sealed cases would spoil the test of the draft. */
async function studiesFor({ project, design }: ResultStore): Promise<Project[]> {
  const sealed = new Set(
    design.trials.filter((trial) => trial.sealed).map(({ testCase }) => inputHash(testCase.input)),
  );
  return (await listProjects(project.workspace)).items.filter(
    ({ config: { study, simulated } }) =>
      study?.kind === 'segments' &&
      simulated === project.config.simulated &&
      !study.inputs.some((hash) => sealed.has(hash)),
  );
}

export type RecomposeChoice =
  | { action: 'tick'; id: string; kept: boolean }
  | { action: 'select'; variant: string; text: string }
  | { action: 'rules'; rules: string }
  | { action: 'base'; variant: string };

/** Stores one of the user's choices. */
export async function choose({ project }: ResultStore, choice: RecomposeChoice): Promise<void> {
  const choices = await readChoices(project.dir);
  if (choice.action === 'tick') choices.kept[choice.id] = choice.kept;
  else if (choice.action === 'rules') choices.rules = choice.rules;
  else if (choice.action === 'base') choices.base = choice.variant;
  else select(choices, [sourceIn(await sourcesOf(project), choice.variant)], choice.text);
  await writeChoices(project.dir, choices);
}

function select(choices: Choices, sources: readonly FrozenSkill[], words: string): void {
  for (const { variant, content } of sources) {
    const span = locateQuote(content, words);
    if (!span) continue;
    const text = content.slice(span.start, span.end);
    choices.selected.push({ variant, text });
    choices.kept[passageId(variant, text)] = true;
    return;
  }
  throw new AssayError(
    'NOT_FOUND',
    t`No skill of this project has the passage "${oneLine(words, 80)}".`,
  );
}

export interface RecomposeRequest {
  /** Ids or words of passages. They take the place of those that are ticked. */
  keep?: readonly string[] | undefined;
  rule?: readonly string[] | undefined;
  base?: string | undefined;
}

/** The workbench with a command's flags laid over the stored choices, which stay as they are. */
export async function recomposeInputsWith(
  store: ResultStore,
  { keep, rule, base }: RecomposeRequest,
): Promise<RecomposeInputs> {
  const choices = await readChoices(store.project.dir);
  if (rule) choices.rules = rule.join('\n');
  if (base) choices.base = findVariant(store.design, base).key;
  if (keep) {
    const { candidates } = await recomposeInputsOf(store, choices);
    choices.kept = Object.fromEntries(candidates.map(({ id }) => [id, keep.includes(id)]));
    const sources = await sourcesOf(store.project);
    for (const words of keep.filter((one) => !candidates.some(({ id }) => id === one)))
      select(choices, sources, words);
  }
  return recomposeInputsOf(store, choices);
}
