import { t } from '../../base/l10n';
import { labToResume } from '../../jobs/resume';
import type { Lab } from '../../runner/lab';
import type { JobRecord } from '../../workspace/jobs';
import type { Workspace } from '../../workspace/workspace';
import { budgetOption } from '../commands/compare-options';
import type { Host } from '../host';
import { labFromSettings } from '../settings';
import type { JobDialog } from './perform';

/** The lab and the quote's dialog under which a job goes on. */
export async function resuming(
  host: Host,
  workspace: Workspace,
  earlier: JobRecord,
): Promise<{ lab: Lab; dialog: JobDialog }> {
  const lab = await labToResume(labFromSettings(), workspace, earlier);
  const dialog: JobDialog = {
    earlier,
    question: ({ name }) => t`Go on with "${name}"?`,
    run: t`Resume`,
    buttons: () => ({ [t`Budget...`]: () => budgetOption(lab).change() }),
    asks: host.runs.agreed.has(earlier.id) ? 'never' : undefined,
  };
  return { lab, dialog };
}
