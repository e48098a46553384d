import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { isBlank } from '../../base/text';
import type { ResultStore } from '../../compare/result-store';
import { outlineOf, trimmed } from '../../formats/parts/outline';
import { parseSkill } from '../../formats/skill';
import type { SkillDraft } from '../../workspace/projects/skill-drafts';
import { passageId } from '../analysis/verify';
import { creditOf } from '../segments/credit';
import { sourceIn, sourcesOf } from '../sources';
import { newDraft } from './draft';

/** A draft without these parts, by number; by default, without those that hurt. It makes no call. */
export async function trim(store: ResultStore, numbers?: readonly number[]): Promise<SkillDraft> {
  const { segments } = await creditOf(store);
  const unknown = numbers?.find((number) => !segments[number - 1]);
  if (unknown !== undefined)
    throw new AssayError(
      'BAD_USAGE',
      t`There is no part ${unknown}: there are ${segments.length}.`,
    );
  const removed = segments.filter((one) => numbers?.includes(one.number) ?? one.trim === 'remove');
  if (removed.length === 0)
    throw new AssayError(
      'BAD_USAGE',
      t`No part is shown to hurt, so none is proposed for removal.`,
      t`Choose the parts yourself.`,
    );
  const { variant, content } = sourceIn(await sourcesOf(store.project));
  const { study } = store.project.config;
  const shorter = trimmed(
    outlineOf(content, study?.kind === 'segments' ? study.pinned : []),
    removed,
  );
  if (isBlank(parseSkill(shorter).value.body))
    throw new AssayError(
      'BAD_USAGE',
      t`Nothing would be left of the skill.`,
      t`Keep a part, or do without it.`,
    );
  return newDraft(store.project, shorter, {
    method: 'trimmed',
    base: variant,
    removed: removed.map(({ number, text }) => ({
      id: passageId(variant, text),
      variant,
      text,
      title: t`part ${number}`,
    })),
  });
}
