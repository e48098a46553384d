import { oneLine, signed } from '../../../base/text';
import { indexWithin, type Note, relevantTo } from '../../../memory/notes';
import type { SearchCandidate } from '../../../workspace/projects/iteration-log';
import type { Proposal } from './edits';

const INDEX_TOKENS = 1500;
const MOST_DETAILS = 3;
const MOST_QUOTED = 600;

/** What was tried, and what it did. `gain` is by the search's own cases. */
export function lessonOf(
  candidate: SearchCandidate,
  { diagnosis, edits }: Proposal,
  { gain, isChampion }: { gain: number; isChampion: boolean },
): Note {
  const { id, strategy, summary, stage, objection, scores } = candidate;
  const measured = `${signed(gain)} points on ${Object.keys(scores).length} cases`;
  const outcome = isChampion
    ? `It became the best so far (${measured}).`
    : objection
      ? `It was rejected untested. ${objection}`
      : `It was ${stage === 'dropped' ? 'dropped early' : 'not taken'} (${measured}).`;
  const quoted = (text: string): string => `"${oneLine(text, MOST_QUOTED)}"`;
  const changes = edits.map(({ old, new: fresh }) =>
    old && fresh
      ? `- Replaced ${quoted(old)} with ${quoted(fresh)}`
      : `- ${old ? 'Removed' : 'Added'} ${quoted(old || fresh)}`,
  );
  return {
    name: id,
    type: 'project',
    summary: `${oneLine(summary, 200)} → ${outcome}`,
    body: [
      `# ${oneLine(summary, 200)}`,
      `${strategy ?? ''}: ${oneLine(diagnosis, MOST_QUOTED)}`,
      changes.join('\n'),
      outcome,
    ].join('\n\n'),
  };
}

/** For one proposal: the index, and in full only the lessons that bear on its material. */
export function recall(
  notes: readonly Note[],
  material: string,
): { index: string; details: string[] } {
  return {
    index: indexWithin(notes, INDEX_TOKENS),
    details: relevantTo(notes, material, MOST_DETAILS).map(({ body }) => body),
  };
}
