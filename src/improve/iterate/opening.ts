import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { estimateTokens, oneLine } from '../../base/text';
import { unique } from '../../base/values';
import { findVariant } from '../../compare/find-slot';
import { kindOf } from '../../compare/kinds';
import { ScoreTable } from '../../compare/report/score-table';
import type { ResultStore } from '../../compare/result-store';
import { locateQuote } from '../../formats/parts/quotes';
import { IterationFolder } from '../../workspace/projects/iteration';
import type { IterationLog, SearchMode } from '../../workspace/projects/iteration-log';
import { assertRunnable, type Project, type ProjectConfig } from '../../workspace/projects/project';
import {
  draftText,
  type Passage,
  readDrafts,
  type SkillDraft,
} from '../../workspace/projects/skill-drafts';
import { rankedSkills } from '../analysis/leads';
import { findDraft } from '../drafts/draft';
import { missingFrom } from '../drafts/kept';
import { recomposeInputsOf } from '../drafts/recompose-inputs';
import { unsealedTrials } from '../drafts/sealed';
import { hasOwnEdits } from '../drafts/standing';
import { lastApplied } from '../drafts/status';
import { sourceIn, sourcesOf } from '../sources';
import { gradedIn } from './graded';
import { given, GROWTH } from './search/start';
import { SUBJECTS } from './subject';

export interface IterationRequest {
  mode?: SearchMode | undefined;
  rounds?: number | undefined;
  target?: number | undefined;
  /** The number of a draft to start from, or a source. By default, where the last improvement ended. */
  draft?: number | undefined;
  base?: string | undefined;
  /** In place of the passages that are ticked for recomposition, and of its rules. */
  keep?: readonly string[] | undefined;
  rule?: readonly string[] | undefined;
  /** Aims the edits at the rules that a check found to be ignored. */
  reword?: boolean | undefined;
  maxTokens?: number | undefined;
  moreCases?: number | undefined;
  seed?: string | undefined;
}

/** Claude Code allows a description 1,024 characters. A poor one is often just too short. */
const DESCRIPTION_TOKENS = 256;

export function canIterate(config: ProjectConfig): boolean {
  return !config.shard && kindOf(config).iterates !== undefined;
}

export function assertIterable(project: Project): void {
  const { name, status } = project.config;
  assertRunnable(project);
  if (!canIterate(project.config))
    throw new AssayError(
      'BAD_USAGE',
      t`"${name}" cannot be iterated on. That takes a whole comparison or a trigger test.`,
    );
  if (status !== 'completed')
    throw new AssayError('BAD_USAGE', t`"${name}" has not finished.`, t`Resume it first.`);
}

export type IterationStart = Pick<IterationLog, 'candidates' | 'rival' | 'base' | 'content'> & {
  params: Pick<IterationLog['params'], 'subject' | 'start' | 'kept' | 'rules' | 'max_tokens'>;
  notes: string[];
};

/** What a search begins with. The best source is chosen on the unsealed cases alone. */
export async function openingOf(
  store: ResultStore,
  request: IterationRequest,
): Promise<IterationStart> {
  const { project, design } = store;
  const subject = kindOf(project.config).iterates ?? 'body';
  const { textOf } = SUBJECTS[subject];
  const trials = unsealedTrials(design);
  const frozen = await sourcesOf(project);
  const ranked = rankedSkills(new ScoreTable(store, trials));
  const sources = ranked.map((variant) => {
    const answers = trials.flatMap((trial) => gradedIn(store, variant, trial) ?? []);
    return given({
      id: variant.key,
      label: variant.label,
      text: textOf(sourceIn(frozen, variant.key).content),
      scores: Object.fromEntries(answers.map(({ caseId, score }) => [caseId, score])),
    });
  });
  const rival = sourceIn(frozen, ranked[0]?.key).variant;
  const usualStart =
    request.draft === undefined && !request.base ? await latestImprovement(project) : undefined;
  const draft =
    request.draft === undefined ? usualStart?.draft : await findDraft(project, request.draft);
  const base = draft?.record.base ?? (request.base ? findVariant(design, request.base).key : rival);
  const content = draft ? await draftText(draft) : sourceIn(frozen, base).content;
  const text = textOf(content);
  const own =
    draft &&
    given({ id: `draft_${draft.number}`, label: t`Draft ${draft.number}`, text, scores: {} });

  const { kept, rules } = await wishesOf(store, request, draft?.record, { base, text });
  const absent = missingFrom(text, kept);
  const longest = Math.max(...sources.map((one) => estimateTokens(one.text)));
  const usual = subject === 'description' ? DESCRIPTION_TOKENS : Math.floor(GROWTH * longest);
  const max_tokens = request.maxTokens ?? Math.max(usual, estimateTokens(text));
  return {
    candidates: [...sources, ...(own ? [own] : [])],
    rival,
    base,
    content,
    params: {
      subject,
      start: own?.id ?? base,
      kept: kept.filter((passage) => !absent.includes(passage.text)),
      rules,
      max_tokens,
    },
    notes: [
      ...(usualStart ? [usualStart.note] : []),
      ...((await hasOwnEdits(project, sourceIn(frozen, base)))
        ? [
            t`The search does not see the edits that you have made to the skill since this comparison, and Apply will merge them afterwards. To improve the skill as it is now, compare it again first.`,
          ]
        : []),
      ...(absent.length > 0
        ? [
            t`Some passages that you chose to keep are not in the starting text, so they will not be in the result. To bring them in, recompose first, and start from that draft.`,
          ]
        : []),
    ],
  };
}

/** The last iteration's champion, or else the draft that was applied last. What its test showed plays no part. */
async function latestImprovement(
  project: Project,
): Promise<{ draft: SkillDraft; note: string } | undefined> {
  const [log, drafts] = await Promise.all([
    new IterationFolder(project).read(),
    readDrafts(project),
  ]);
  const champion = drafts.find(({ number }) =>
    log?.draft ? log.draft === number : log?.params.start === `draft_${number}`,
  );
  if (champion)
    return {
      draft: champion,
      note: t`It starts from draft ${champion.number}, the best version so far.`,
    };
  const draft = await lastApplied(project);
  return draft && { draft, note: t`It starts from draft ${draft.number}, which you applied.` };
}

/** Flags come first, then what a draft was built under, and then the choices made for recomposition. */
async function wishesOf(
  store: ResultStore,
  { keep, rule, draft }: IterationRequest,
  built: { kept: Passage[]; rules: string } | undefined,
  { base, text }: { base: string; text: string },
): Promise<{ kept: Passage[]; rules: string }> {
  const inputs = kindOf(store.project.config).comparesSkills
    ? await recomposeInputsOf(store)
    : undefined;
  const passages = inputs?.candidates ?? [];
  const named = keep?.map((words, index): Passage => {
    const span = locateQuote(text, passages.find(({ id }) => id === words)?.text ?? words);
    if (!span)
      throw new AssayError(
        'NOT_FOUND',
        t`The starting text has no passage "${oneLine(words, 80)}".`,
      );
    return {
      id: `keep_${index + 1}`,
      variant: base,
      text: text.slice(span.start, span.end),
      title: 'selection',
    };
  });
  const ticked = passages
    .filter((one) => one.kept)
    .map(({ id, variant, text: words, origin }) => ({ id, variant, text: words, title: origin }));
  const own = built?.kept ?? [];
  // A draft that the user did not name must not overrule what they have ticked since.
  const more = own.length > 0 && draft !== undefined ? [] : ticked;
  return {
    kept: named ?? [...own, ...more.filter(({ id }) => !own.some((one) => one.id === id))],
    rules: (rule ?? unique([built?.rules, inputs?.rules].filter(Boolean))).join('\n').trim(),
  };
}
