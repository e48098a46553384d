import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { Report } from '../../compare';

const LONGEST = 40;
const ENDING = 14;

/** A rescored project is named like its original up to the end, which a narrow list cuts off. */
export function shownName({
  name,
  rescored_from,
}: {
  name: string;
  rescored_from?: object | null | undefined;
}): string {
  return oneLine(rescored_from ? t`Rescored: ${name}` : name);
}

/** A tab's title, unlike any that is `taken`. A long name keeps its end, where a copy differs from its original. */
export function tabTitle(
  project: Pick<Report['project'], 'name' | 'rescored_from' | 'simulated'>,
  taken: readonly string[],
): string {
  const name = shownName(project);
  const end = name.slice(-ENDING).replace(/^\p{Cs}/u, '');
  const short = name.length > LONGEST ? oneLine(name, LONGEST - ENDING) + end : name;
  const wanted = short + (project.simulated ? t` (simulated)` : '');
  let title = wanted;
  for (let number = 2; taken.includes(title); number++) title = `${wanted} · ${number}`;
  return title;
}
