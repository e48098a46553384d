import * as vscode from 'vscode';

type CommandHandler = (...args: never[]) => unknown;

/** The manifest's commands are registered before the code that runs them, which the first of them loads. */
export class CommandTable implements vscode.Disposable {
  private readonly handlers = new Map<string, CommandHandler>();
  private readonly registered = new Map<string, vscode.Disposable>();

  constructor(
    { extension }: vscode.ExtensionContext,
    private readonly load: () => Promise<void>,
  ) {
    const { contributes } = extension.packageJSON as {
      contributes: { commands: { command: string }[] };
    };
    for (const { command } of contributes.commands) this.register(command);
  }

  set(id: string, handler: CommandHandler): void {
    this.handlers.set(id, handler);
    if (!this.registered.has(id)) this.register(id);
  }

  private register(id: string): void {
    const run = (...args: never[]): Promise<unknown> =>
      this.load().then(() => this.handlers.get(id)?.(...args));
    this.registered.set(id, vscode.commands.registerCommand(id, run));
  }

  dispose(): void {
    vscode.Disposable.from(...this.registered.values()).dispose();
  }
}
