import type { SearchCandidate } from '../../../workspace/projects/iteration-log';

/** By default a candidate may be this many times as long as the longest source. */
export const GROWTH = 1.25;

/** A text that the search is given: a source with its scores, or a draft with none. */
export function given(
  text: Pick<SearchCandidate, 'id' | 'label' | 'text' | 'scores'>,
): SearchCandidate {
  return {
    ...text,
    round: 0,
    parent: null,
    strategy: null,
    summary: '',
    stage: 'tested',
    objection: null,
    shown: [],
    offered: [],
    partner: null,
  };
}
