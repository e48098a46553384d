import { basename, join } from 'node:path';
import { AssayError, type ErrorCode } from '../../base/errors';
import { hashOf } from '../../base/hash';
import { t } from '../../base/l10n';
import { oneLine, plural } from '../../base/text';
import { z } from '../../base/zod';
import { testCase, type TestCase } from '../../formats/case';
import type { Library } from '../../library/library';
import { resolveSource } from '../../library/resolve';
import { SKILLS } from '../../library/skills';
import { storeSource } from '../../library/store-source';
import type { RunContext } from '../../runner/context';
import { planShortJob, type ShortJob } from '../../runner/short-job';
import { promptTokens } from '../../runner/task';
import { discardDraft, draftsFolder, newDraftPath, writeDraft } from '../../workspace/drafts';
import type { JobScope } from '../../workspace/jobs';
import { readJsonIfPresent } from '../../workspace/storage';
import { caseIdOf, caseOf } from './case-of';
import { excerptOf, type SessionExcerpt } from './excerpt';
import { partsOfExcerpt, rebuildPrompt, rebuiltSchema } from './prompt';
import { readRequests, type WantedSkill, wantedSkill } from './requests';

export interface SessionCasesOrder {
  /** The user has seen these, and agreed to send them. */
  excerpts: readonly SessionExcerpt[];
  skill: WantedSkill | undefined;
  allProjects?: boolean | undefined;
  name?: string | undefined;
}

const progress = z.object({
  cases: z.array(testCase),
  /** The requests that could not be rebuilt. */
  skipped: z
    .array(z.object({ id: z.string(), request: z.string(), reason: z.string() }))
    .default([]),
});
export type SessionCasesDraft = z.infer<typeof progress> & { path: string };

/** All that would be sent, as the user is shown it. */
export function excerptsInWords(excerpts: readonly SessionExcerpt[]): string {
  const shown = (excerpt: SessionExcerpt, index: number): string[] => [
    `# ${t`Request ${index + 1} of ${excerpts.length}, from ${excerpt.day}`}`,
    ...Object.entries(partsOfExcerpt(excerpt)).flatMap(([name, text]) =>
      text ? `## ${name}\n\n${text}` : [],
    ),
  ];
  return excerpts.flatMap(shown).join('\n\n');
}

/** Gives what saves a draft of cases for this skill. */
async function openDraft(
  library: Library,
  path: string,
  name: string,
  skill: WantedSkill | undefined,
): Promise<(content: object) => Promise<void>> {
  const source = skill?.entry && (await resolveSource(library, SKILLS, skill.entry.id));
  const meta = source && (await storeSource(library, SKILLS, source)).asset.meta;
  const head = {
    name,
    description: t`Requests from your own sessions with Claude Code.`,
    source_skill: meta && { id: meta.id, name: meta.name },
  };
  return (content) => writeDraft(library.workspace, path, { ...head, ...content });
}

/** A trigger set needs no model, and goes straight to the user's review. */
export async function draftTriggerSet(
  library: Library,
  cases: TestCase[],
  skill: WantedSkill,
  name = `${skill.name} triggers from sessions`,
): Promise<string> {
  const path = newDraftPath(library.workspace, name);
  await (
    await openDraft(library, path, name, skill)
  )({ cases });
  return path;
}

const seenAs = (excerpt: SessionExcerpt): string => hashOf(partsOfExcerpt(excerpt)).slice(0, 16);

export async function planSessionCases(
  context: RunContext,
  library: Library,
  order: SessionCasesOrder,
  signal: AbortSignal,
): Promise<ShortJob<SessionCasesDraft>> {
  const { excerpts, skill, allProjects, name = `${skill?.name ?? 'Cases'} from sessions` } = order;
  const scope: SessionsScope = {
    ...{ kind: 'sessions', name, allProjects, skill: skill?.entry?.id ?? skill?.name },
    draft: basename(newDraftPath(library.workspace, name)),
    requests: excerpts.map((excerpt) => ({ id: excerpt.id, seen: seenAs(excerpt) })),
  };
  return planDraft(context, library, scope, excerpts, signal);
}

type SessionsScope = Extract<JobScope, { kind: 'sessions' }>;

/** A job's record holds no word of a session, so each is read again. Only what is still as the user saw it is sent. */
export async function planRestOfSessionCases(
  context: RunContext,
  library: Library,
  scope: SessionsScope,
  signal: AbortSignal,
): Promise<ShortJob<SessionCasesDraft>> {
  const { requests } = await readRequests(library, { allProjects: scope.allProjects, signal });
  const excerpts: SessionExcerpt[] = [];
  for (const { id, seen } of scope.requests) {
    const request = requests.find((one) => one.id === id);
    const excerpt = request && (await excerptOf(library, request, signal));
    if (excerpt && seenAs(excerpt) === seen) excerpts.push(excerpt);
  }
  return planDraft(context, library, scope, excerpts, signal);
}

async function planDraft(
  context: RunContext,
  library: Library,
  scope: SessionsScope,
  excerpts: readonly SessionExcerpt[],
  signal: AbortSignal,
): Promise<ShortJob<SessionCasesDraft>> {
  const path = join(draftsFolder(library.workspace), scope.draft);
  const { cases, skipped } = (await readJsonIfPresent(path, progress)) ?? {
    cases: [],
    skipped: [],
  };
  const isDone = (one: { id: string }): boolean =>
    cases.some(({ id }) => id === caseIdOf(one)) || skipped.some(({ id }) => id === one.id);
  for (const { id } of scope.requests.filter((one) => !isDone(one)))
    if (!excerpts.some((excerpt) => excerpt.id === id))
      skipped.push({
        id,
        request: id,
        reason: t`Its session has changed or gone since you saw it.`,
      });
  const due = excerpts.filter((one) => !isDone(one));
  const placeOf = ({ id }: TestCase): number =>
    scope.requests.findIndex((one) => caseIdOf(one) === id);

  return planShortJob(
    context,
    library.workspace,
    {
      name: t`Making cases from sessions`,
      scope,
      scenario: 'baseline_gen',
      prompts: due.map((excerpt) => promptTokens(rebuildPrompt(excerpt))),
      work: async (runner, onStep) => {
        const skill =
          scope.skill === undefined ? undefined : await wantedSkill(library, scope.skill);
        const save = await openDraft(library, path, scope.name, skill);
        const report = (): void =>
          onStep(
            t`${cases.length + skipped.length} of ${plural(scope.requests.length, 'request')}`,
          );
        /** Gives the reason when it is still to be done. */
        const rebuild = async (excerpt: SessionExcerpt): Promise<AssayError | undefined> => {
          const about = {
            scenario: 'baseline_gen',
            target: caseIdOf(excerpt),
            subject: excerpt.id,
          } as const;
          const outcome = await runner.structured(
            { ...about, ...rebuildPrompt(excerpt) },
            rebuiltSchema,
          );
          if (!outcome.ok && !FAULTS_OF_ONE.includes(outcome.error.code))
            return runner.stopReason ?? outcome.error;
          const made = outcome.ok ? caseOf(excerpt, outcome.value) : outcome.error.message;
          if (typeof made !== 'string') cases.push(made);
          else
            skipped.push({
              id: excerpt.id,
              request: oneLine(excerpt.asked.user, 80),
              reason: made,
            });
          await save({ cases: cases.sort((a, b) => placeOf(a) - placeOf(b)), skipped });
          report();
          return undefined;
        };
        report();
        const stop = (await Promise.all(due.map(rebuild))).find(Boolean);
        if (cases.length === 0 && !stop) {
          await discardDraft(path);
          throw new AssayError(
            'TOO_FEW_CASES',
            t`No request could be rebuilt as a case.`,
            notRebuiltInWords(skipped).join(' '),
          );
        }
        await save({ cases, skipped });
        const written = t`${plural(cases.length, 'case')} are written, and wait for your review.`;
        const sentence = [written, ...notRebuiltInWords(skipped)].join(' ');
        return { value: { path, cases, skipped }, stop, sentence, file: path };
      },
    },
    signal,
  );
}

/** These come of what one request holds, so the others go on. */
const FAULTS_OF_ONE: ErrorCode[] = [
  'OUTPUT_PARSE_FAILED',
  'MODEL_REFUSED',
  'SAFETY_FILTER',
  'CONTEXT_TOO_LONG',
];

export function notRebuiltInWords(skipped: SessionCasesDraft['skipped']): string[] {
  return skipped.map(({ request, reason }) => t`"${request}" could not be rebuilt: ${reason}`);
}
