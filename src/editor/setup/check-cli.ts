import { t } from '../../base/l10n';
import { inspectCli } from '../../claude';
import type { Host } from '../host';
import { notify } from '../messages';
import { withProgress } from '../progress';
import { cliFromSettings } from '../settings';

export async function checkCli(host: Host): Promise<void> {
  void host.cli.check();
  const { version, account } = await withProgress(t`Checking the Claude Code CLI…`, (signal) =>
    inspectCli(cliFromSettings(), signal),
  );
  if (account.kind === 'none') {
    notify(
      'warning',
      t`Claude Code ${version} is installed, but reports no login. Run "claude auth login" in a terminal.`,
    );
  } else {
    notify('info', t`Claude Code ${version} is installed. Calls are paid by ${account.label}.`);
  }
}
