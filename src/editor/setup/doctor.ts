import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { inspectCli } from '../../claude';
import {
  type DoctorFinding,
  examine,
  failuresFirst,
  mend,
  PROBES,
  type Repair,
  reportOf,
} from '../../doctor';
import { askToPick, heading, withProgress } from '../dialogs';
import type { Host } from '../host';
import { notify } from '../messages';
import { cliFromSettings, contextFromSettings } from '../settings';
import { showText } from '../show-text';
import { vault } from '../vault';

const ICONS = { ok: 'pass', warning: 'warning', skipped: 'dash' };

/** A quick pick draws a theme's icon in the colour of its text, so a failure has a picture of its own. */
function iconOf({ context }: Host, status: DoctorFinding['status']): vscode.IconPath {
  return status === 'failed'
    ? vscode.Uri.joinPath(context.extensionUri, 'media', 'failed.svg')
    : new vscode.ThemeIcon(ICONS[status]);
}

type Row = vscode.QuickPickItem & { act?: () => Promise<unknown> };

function titleOf(one: Repair): string {
  switch (one.action) {
    case 'choose_cli':
      return t`Use ${one.path}`;
    case 'set_default':
      return t`Make "${one.profile}" the default profile`;
    case 'apply_to_project':
      return t`Apply "${one.profile}" to that project`;
    case 'switch_auth':
      return t`Send the secret as ${one.auth}`;
    case 'import_profile':
      return t`Import a profile from environment variables`;
    case 'clear_conversation':
      return t`Clear that conversation's state`;
  }
}

export async function repair(host: Host, wanted: Parameters<typeof mend>[0]): Promise<void> {
  const [context, { workspace }] = [contextFromSettings(), await host.library()];
  const message = await withProgress(titleOf(wanted), (signal) =>
    mend(wanted, { context, workspace, signal, keepSecret: vault.keep }),
  );
  if (wanted.action === 'choose_cli')
    await vscode.workspace
      .getConfiguration('assay')
      .update('claude.path', wanted.path, vscode.ConfigurationTarget.Global);
  notify('info', message);
}

export async function doctor(host: Host, paid = false): Promise<void> {
  void host.cli.check();
  const [context, library] = [contextFromSettings(), await host.library()];
  const probes = await withProgress(t`Examining the set-up…`, (signal) =>
    examine(context, library, { paid, signal }),
  );
  const report = reportOf(probes);
  const testCall = {
    label: `$(plug) ${t`Make one tiny paid call`}`,
    act: () => doctor(host, true),
  };
  const rowsOf = ({ status, code, message, repairs, wantsCall }: DoctorFinding): Row[] => {
    const [first = '', ...rest] = oneLine(message, 1000).split(/(?<=[.。]) /);
    return [
      {
        label: first,
        iconPath: iconOf(host, status),
        description: code ?? '',
        detail: rest.join(' '),
      },
      ...(wantsCall ? [{ ...testCall, label: `$(blank) ${testCall.label}` }] : []),
      ...repairs.map((one) => ({
        label: `$(blank) $(wrench) ${oneLine(titleOf(one))}`,
        act: () => repair(host, one).then(() => doctor(host)),
      })),
    ];
  };
  const rows: Row[] = [
    ...failuresFirst(probes).flatMap(({ name, findings }) => [
      heading(PROBES[name]),
      ...failuresFirst(findings).flatMap(rowsOf),
    ]),
    heading(''),
    ...(probes.some(({ findings }) => findings.some(({ wantsCall }) => wantsCall))
      ? []
      : [testCall]),
    {
      label: `$(copy) ${t`Copy the report`}`,
      description: t`it contains no keys or passwords`,
      act: async () => vscode.env.clipboard.writeText(report),
    },
    {
      label: `$(server) ${t`Provider profiles...`}`,
      act: async () => vscode.commands.executeCommand('assay.profiles'),
    },
  ];
  const options = {
    title: t`Diagnose Problems`,
    placeHolder: t`Pick a repair to apply it, or any other line to read the full report`,
  };
  const { act } = await askToPick(rows, options);
  await (act ? act() : showText(t`Diagnosis.txt`, report));
}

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
