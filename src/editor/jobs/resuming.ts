import { t } from '../../base/l10n';
import { contextToResume, needsNewBudget } from '../../jobs';
import type { RunContext } from '../../runner';
import type { JobRecord, Workspace } from '../../workspace';
import { budgetOption } from '../compare/compare-options';
import type { Host } from '../host';
import { contextFromSettings } from '../settings';
import type { JobDialog } from './perform';

/** The context and the quote's dialog under which a job goes on. */
export async function resuming(
  host: Host,
  workspace: Workspace,
  earlier: JobRecord,
): Promise<{ context: RunContext; dialog: JobDialog }> {
  const context = await contextToResume(contextFromSettings(), workspace, earlier);
  const dialog: JobDialog = {
    earlier,
    question: ({ name }) => t`Go on with "${name}"?`,
    run: t`Resume`,
    buttons: () => ({ [t`Budget...`]: () => budgetOption(context).change() }),
    asks: host.runs.agreed.has(earlier.id) && !needsNewBudget(earlier) ? 'never' : undefined,
  };
  return { context, dialog };
}
