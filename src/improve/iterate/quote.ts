import { t } from '../../base/l10n';
import { dollars, estimateTokens, listOf, oneLine, plural } from '../../base/text';
import { mean, round } from '../../base/values';
import { commandsOf } from '../../compare/commands';
import { schedule } from '../../compare/design';
import type { ProjectPlan } from '../../compare/plan/plan';
import { answerNoise, makeQuote, type QuoteBasis } from '../../compare/plan/quote';
import { ResultStore } from '../../compare/result-store';
import type { RunContext } from '../../runner/context';
import { detectableGap } from '../../stats/power';
import type { IterationLog } from '../../workspace/projects/iteration-log';
import { looksNote } from '../drafts/proof';
import { earlierTests, unsealedTrials, unseenTrials } from '../drafts/sealed';
import { scopeOf } from './context';
import { costsOf, proofReserve } from './costs';
import { hasChampion, proofProjectOf } from './prove';
import { forecast } from './search/modes';
import { candidateIn, CandidateScores, championOf } from './search/standings';

/** With less room than this, an edit can hardly add a sentence. */
const CRAMPED_TOKENS = 40;
export const PROPOSAL_SECONDS = 40;
const MOST_NAMED = 15;

interface Basis extends Pick<QuoteBasis, 'policy' | 'info' | 'notes'> {
  /** For more sealed cases. */
  writing?: { calls: number; usd: number };
}

/** What the rest of an iteration is likely to buy, and how large a gain its proof could show. */
export async function quoteIteration(
  context: RunContext,
  store: ResultStore,
  log: IterationLog,
  { writing = { calls: 0, usd: 0 }, ...basis }: Basis,
): Promise<Pick<ProjectPlan, 'quote' | 'commands'>> {
  const { project, design } = store;
  const { params } = log;
  const { budgetUsd } = context;
  const unseen = unseenTrials(project, design);
  const sealed = unseen.length + log.more_cases;
  const costs = costsOf(store, log, basis.info.model(log.proposer_model).price);
  const reserve = proofReserve(costs, sealed);
  const wanted = log.stop_reason ? 0 : params.max_rounds - log.rounds.length;
  const ahead = forecast(params, wanted, { ...costs, left: budgetUsd - reserve - writing.usd });
  const proof = await proofProjectOf(project, log);
  const proved = proof ? (await ResultStore.load(proof)).progress.done : 0;
  const answers = ahead.answers + (log.stop_reason && !hasChampion(log) ? 0 : 2 * sealed - proved);

  // One pass of the best source stands for any so many answers.
  const trials = unsealedTrials(design);
  const variants = design.variants.filter(({ key }) => key === log.rival);
  const pass = { ...design, variants, trials, repeats: 1, cache: 'off' as const };
  const due = schedule(pass, '').map((slot) => ({ slot, result: undefined }));
  const unit = await makeQuote(
    { ...basis, name: project.config.name, workspace: project.workspace, design: pass, due },
    budgetUsd,
  );
  const passes = answers / unit.answers;
  const costUsd = answers * costs.answer + ahead.candidates * costs.proposal + writing.usd;
  const scaled = (usd: number): number => (usd * costUsd) / (unit.estimate.costUsd || 1);

  // A draft that the search starts from has no answers yet, and one text alone shows no noise.
  const answered = log.candidates.filter(({ scores }) => Object.keys(scores).length > 0);
  const noise = answered.length > 1 ? new CandidateScores(log).noise : answerNoise(trials);
  const gap = detectableGap(Math.SQRT2 * noise, sealed);
  const [start, rival] = [candidateIn(log, params.start), candidateIn(log, log.rival)];
  const what = t`edits of ${params.subject === 'description' ? t`the description of ` : ''}${start.label}`;
  const search = t`${what}, in about ${plural(ahead.rounds, 'round')} (${params.mode}), learning from ${params.training.length} cases and choosing the best edit on ${params.validation.length} others; then `;
  const room = params.max_tokens - estimateTokens(championOf(log).text);
  const missed = mean(due.map(({ slot }) => Number(store.get(slot)?.agent?.skill === 'missed')));
  const commands = await commandsOf(context, await scopeOf(store, log));
  const notes = [
    ...basis.notes,
    !log.stop_reason && params.kept.length > 0 && lockedNote(params.kept),
    ...(proof ? [] : looksNote(1 + (await earlierTests(project, unseen)))),
    ...(commands?.notes ?? []),
    ...(log.stop_reason
      ? []
      : [
          t`${dollars(reserve)} of the budget is set aside for the final test. That uses held-back cases, which the model that edits never sees, so they can show whether a gain is real.`,
          ahead.rounds < wanted &&
            t`The budget pays for about ${ahead.rounds} of the ${plural(wanted, 'round')}.`,
          params.rules && t`A model checks each edit against your rules on what to keep or avoid.`,
          room < CRAMPED_TOKENS &&
            t`The limit of ${params.max_tokens} tokens leaves room for ${Math.max(0, room)} more, so little can be added.`,
          params.subject === 'body' &&
            missed > 0.2 &&
            t`The agent did not load the skill in ${Math.round(100 * missed)}% of the cases. Only a better description mends that: iterate on a trigger test.`,
        ]),
  ].filter((note) => typeof note === 'string' && note !== '') as string[];
  return {
    commands: commands && { ...commands, optional: false },
    quote: {
      ...unit,
      notes,
      scope: t`${log.stop_reason ? '' : search}the best version against ${rival.label} on ${plural(sealed, 'held-back case')}`,
      cases: sealed,
      answers,
      gradings: Math.round(passes * unit.gradings),
      writing: {
        what: 'edits',
        calls: ahead.candidates * (params.rules ? 2 : 1) + writing.calls,
        model: log.proposer_model,
      },
      estimate: {
        ...unit.estimate,
        costUsd,
        judgeUsd: passes * unit.estimate.judgeUsd,
        rangeUsd: [
          scaled(unit.estimate.rangeUsd[0]),
          Math.max(costUsd, Math.min(budgetUsd, scaled(unit.estimate.rangeUsd[1]))),
        ],
        seconds: passes * unit.estimate.seconds + ahead.rounds * PROPOSAL_SECONDS,
      },
      detectableGap: gap <= 100 ? round(gap, 1) : null,
    },
  };
}

function lockedNote(kept: IterationLog['params']['kept']): string {
  const passages = listOf(
    kept.map(({ text }) => `"${oneLine(text, 60)}"`),
    MOST_NAMED,
  );
  return t`It keeps ${plural(kept.length, 'passage')} word for word, which no edit may touch: ${passages}.`;
}
