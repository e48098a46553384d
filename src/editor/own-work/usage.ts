import { t } from '../../base/l10n';
import { isRecord } from '../../base/values';
import { readUsage, skippedInWords } from '../../own-work';
import type { Host } from '../host';
import type { CommandTarget } from '../library/pick-entries';
import { notify } from '../messages';
import { readingTranscripts } from './transcripts';

/** For this project, unless the overview asks for all. */
export async function showUsage(host: Host, { clicked }: CommandTarget): Promise<void> {
  const allProjects = isRecord(clicked) && clicked.allProjects === true;
  const { skipped } = await readingTranscripts(host, (library, controls) =>
    readUsage(library, { allProjects, ...controls }),
  );
  await host.survey(true);
  host.overview.show('skills');
  const notes = skippedInWords(skipped);
  if (notes.length > 0) notify('info', [t`Usage has been read.`, ...notes].join(' '));
}
