import { t } from '../../base/l10n';
import type { Library } from '../../library';
import { askToConfirm, withProgress } from '../dialogs';
import type { Host } from '../host';
import { inert } from '../messages';

/** The editor keeps this for the user. No file in a folder can set it. */
const ALLOWED_KEY = 'assay.mayReadTranscripts';

/** Reads Claude Code's transcripts under a notification that can cancel it. The first time, it asks. */
export async function readingTranscripts<T>(
  host: Host,
  read: (
    library: Library,
    controls: { signal: AbortSignal; onProgress: (message: string) => void },
  ) => Promise<T>,
): Promise<T> {
  const [library, { globalState }] = [await host.library(), host.context];
  if (!globalState.get(ALLOWED_KEY)) {
    await askToConfirm(
      t`Let Skill Assay read your Claude Code sessions?`,
      t`They are in ${inert(library.claudeHome)}, and are read only when you ask, on this machine. Skill Assay keeps counts, such as how often a skill was used. No text from them is stored or sent to a model before you have seen it.`,
      t`Read Them`,
    );
    await globalState.update(ALLOWED_KEY, true);
  }
  return withProgress(t`Reading your sessions`, (signal, onProgress) =>
    read(library, { signal, onProgress }),
  );
}
