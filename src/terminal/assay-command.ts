import { Command, InvalidArgumentError, Option } from 'commander';
import type { z } from '../base/zod';
import type { CommandReply } from './output';

/** How a command hands in its reply. */
export type ReplySink = (work: Promise<CommandReply>) => Promise<void>;

/** It gets the command's arguments in their order, and then its options with the global ones. */
export type ActionHandler = (...args: never[]) => Promise<CommandReply>;

export const PROJECT = ['<project>', "the project's name, id or folder"] as const;

/** `assay`, or any command below it. */
export class AssayCommand extends Command {
  constructor(
    name: string | undefined,
    private readonly answer: ReplySink,
  ) {
    super(name);
  }

  override createCommand(name?: string): AssayCommand {
    return new AssayCommand(name, this.answer);
  }

  subcommand(usage: string, description: string): AssayCommand {
    return this.command(usage).description(description);
  }

  /** A subcommand whose first argument is a project. */
  onProject(name: string, description: string): AssayCommand {
    return this.subcommand(name, description).argument(...PROJECT);
  }

  choice(flags: string, description: string, choices: readonly string[]): this {
    return this.addOption(new Option(flags, description).choices(choices));
  }

  number(flags: string, description: string, schema: z.ZodType, byDefault?: number): this {
    return this.option(flags, description, checked(schema, Number), byDefault);
  }

  /** Has the help list its commands by name alone, under these headings and in their order. */
  inGroups(groups: Record<string, string[]>): this {
    const places = Object.entries(groups).flatMap(([heading, names]) =>
      names.map((name) => ({ heading, name })),
    );
    const placeOf = (command: Command): number =>
      places.findIndex(({ name }) => name === command.name());
    for (const command of this.commands) command.helpGroup(places[placeOf(command)]?.heading ?? '');
    // The help takes the order of its headings from this list.
    (this.commands as Command[]).sort((a, b) => placeOf(a) - placeOf(b));
    return this.commandsGroup(Object.keys(groups).at(-1) ?? '')
      .helpCommand('help [command]', "show a command's flags")
      .configureHelp({ ...this.configureHelp(), subcommandTerm: (command) => command.name() });
  }

  handle(handler: ActionHandler): this {
    return this.action(() => {
      const args = [...(this.processedArgs as unknown[]), this.optsWithGlobals()];
      return this.answer(handler(...(args as never[])));
    });
  }
}

/** Makes a flag obey the same schema as the setting that it stands for. */
export function checked<T>(
  schema: z.ZodType<T>,
  convert: (text: string) => unknown = String,
): (text: string) => T {
  return (text) => {
    const { data, error } = schema.safeParse(convert(text));
    if (!error) return data;
    const why = error.issues[0]?.message ?? '';
    throw new InvalidArgumentError(`${why.charAt(0).toUpperCase()}${why.slice(1)}.`);
  };
}
