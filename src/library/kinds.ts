import { BASELINES } from './baselines/baselines';
import type { KindName } from './catalogue';
import { SKILLS } from './skills';
import type { LibraryKind } from './source';

/** For work that treats both kinds alike: a body read as one kind is only ever stored as that kind. */
export function libraryKindOf(kind: KindName): LibraryKind<unknown> {
  return (kind === 'skill' ? SKILLS : BASELINES) as LibraryKind<unknown>;
}
