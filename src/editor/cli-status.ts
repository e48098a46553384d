import * as vscode from 'vscode';
import { type AssayError, toAssayError } from '../base/errors';
import { type CliInfo, cliVersion, inspectCli } from '../claude';
import { cliFromSettings } from './settings';

export type CliState = { version: string } | { error: AssayError };

/** Whether the CLI can be used. It is not started before the user shows an interest. */
export class CliStatus implements vscode.Disposable {
  state: CliState | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private checking: Promise<CliState> | undefined;

  private inspected: Promise<CliInfo | undefined> | undefined;
  private readonly listener = vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('assay.claude')) this.forget();
    }),
    // Installing the official extension brings a CLI.
    vscode.extensions.onDidChange(() => this.forget()),
  );

  private forget(): void {
    this.inspected = undefined;
    if (this.checking) void this.check();
  }

  checkOnce(): void {
    if (!this.checking && vscode.workspace.isTrusted) void this.check();
  }

  /** What the CLI told when it was last asked. Undefined when it cannot or may not be started. */
  async info(): Promise<CliInfo | undefined> {
    if (!vscode.workspace.isTrusted) return undefined;
    return (this.inspected ??= inspectCli(cliFromSettings()).catch(() => undefined));
  }

  async check(): Promise<CliState> {
    const checking = (this.checking = probe());
    const state = await checking;
    if (checking === this.checking) this.state = state;
    this.changed.fire();
    return state;
  }

  dispose(): void {
    this.listener.dispose();
    this.changed.dispose();
  }
}

async function probe(): Promise<CliState> {
  try {
    return { version: await cliVersion(cliFromSettings()) };
  } catch (error) {
    return { error: toAssayError(error) };
  }
}
