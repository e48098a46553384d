import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { likeness, shingles } from '../../base/likeness';
import { oneLine, plural } from '../../base/text';
import { groupBy } from '../../base/values';
import { testCase, type TestCase } from '../../formats/case';
import { maskFor } from './mask';
import {
  type PastRequest,
  type PastRequests,
  type RequestChoice,
  usesSkill,
  type WantedSkill,
  withTitles,
} from './requests';

/** A request that is longer is mostly a pasted file. */
const LONGEST_QUERY = 4000;
const MOST_OF_A_KIND = 10;

const isQuery = ({ kind, text }: PastRequest): boolean =>
  kind === 'prompt' && text.length <= LONGEST_QUERY;

function nearestFirst(requests: PastRequest[], { name, entry }: WantedSkill): PastRequest[] {
  const about = shingles(`${name} ${entry?.description ?? ''}`);
  return requests
    .map((request) => ({ request, score: likeness(about, shingles(request.text)) }))
    .sort((a, b) => b.score - a.score)
    .map(({ request }) => request);
}

/** The requests for which a skill was on offer and did not load. Only the user can say where it should have. */
export async function choicesForTriggers(
  { requests, sessions }: PastRequests,
  skill: WantedSkill,
): Promise<RequestChoice[]> {
  const missed = requests.filter(
    (one) =>
      isQuery(one) &&
      !usesSkill(one, skill) &&
      one.offered.some((name) => skill.names.includes(name)),
  );
  if (missed.length === 0)
    throw new AssayError(
      'NOT_FOUND',
      t`In the ${plural(sessions, 'session')} that were read, Claude never had "${skill.name}" available and left it unloaded.`,
    );
  const wasAskedFor = ({ next, isCorrected }: PastRequest): boolean =>
    next !== undefined &&
    usesSkill(next, skill) &&
    (isCorrected || skill.names.some((name) => next.text.includes(name)));
  const listed = nearestFirst(missed, skill).map((request) => {
    const isSuggested = wasAskedFor(request);
    return { request, isSuggested, note: isSuggested ? t`you asked for the skill next` : '' };
  });
  return withTitles(listed.sort((a, b) => +b.isSuggested - +a.isSuggested));
}

/**
 * The requests that should have loaded the skill. With them go some that did, and some that rightly went to
 * another skill, so that a description which loads for everything does not pass.
 */
export async function triggerSetOf(
  { requests }: PastRequests,
  picked: readonly PastRequest[],
  skill: WantedSkill,
): Promise<TestCase[]> {
  const settled = requests.filter(
    (one) =>
      isQuery(one) &&
      !picked.includes(one) &&
      !one.isCorrected &&
      !one.isInterrupted &&
      usesSkill(one),
  );
  const loaded = settled.filter((one) => usesSkill(one, skill));
  const others = nearestFirst(
    settled.filter((one) => !usesSkill(one, skill)),
    skill,
  );
  const kinds: [readonly PastRequest[], boolean, string][] = [
    [picked, true, t`The skill did not load for this request, and should have.`],
    [loaded.slice(0, MOST_OF_A_KIND), true, t`The skill loaded for this request.`],
    [others.slice(0, MOST_OF_A_KIND), false, t`Another skill took this request.`],
  ];
  const mask = await maskFor(kinds.flatMap(([some]) => some.map(({ text }) => text)));
  const cases = kinds.flatMap(([some, should_trigger, description]) =>
    some.map(({ id, text }) => {
      const input = mask(text);
      return testCase.parse({
        id: `session-${id}`,
        name: oneLine(input, 60),
        input,
        description,
        should_trigger,
      });
    }),
  );
  return groupBy(cases, ({ input }) => input).flatMap((same) => same.slice(0, 1));
}

export function triggerSetInWords(cases: readonly TestCase[]): string {
  return cases
    .map(
      ({ input, should_trigger }) =>
        `## ${should_trigger ? t`Should load` : t`Should not load`}\n\n${input}`,
    )
    .join('\n\n');
}
