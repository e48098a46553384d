import { constants, mkdir, open, rm, writeFile } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../../../base/values';
import type { Mock } from '../../../formats/case';
import { quotedForShell } from '../../../formats/shell';
import {
  canReply,
  replyTo,
  type StandInCall,
  type StandInReply,
} from '../../../formats/surroundings/stand-ins';
import { namesIn } from '../../../system/files';
import { type FileEntry, layDown } from '../../../system/snapshot';

const POLL_MS = 50;
const MOST_BYTES = 100_000;

/**
 * Programs that pass their arguments to this process through a file, and print its reply. The
 * agent can so read neither the replies to calls that it did not make, nor what they are for.
 */
export class StandInCommands {
  /** The programs and their replies, which the agent may read, and its calls, which it may write. */
  readonly programs: string;
  readonly calls: string;

  private constructor(
    root: string,
    readonly names: readonly string[],
    private readonly standIns: readonly Mock[],
  ) {
    [this.programs, this.calls] = [join(root, 'bin'), join(root, 'run')];
  }

  /** Undefined when none of the stand-ins is for a command. */
  static async install(
    root: string,
    standIns: readonly Mock[],
  ): Promise<StandInCommands | undefined> {
    const names = unique(standIns.filter(canReply).flatMap(({ command }) => command ?? []));
    if (names.length === 0) return undefined;
    const commands = new StandInCommands(root, names, standIns);
    await mkdir(commands.calls);
    await layDown(
      commands.programs,
      names.map((name): FileEntry => [name, commands.scriptFor(name)]),
    );
    return commands;
  }

  private scriptFor(name: string): string {
    return `#!/bin/sh
call=$(mktemp ${quotedForShell(this.calls)}/XXXXXXXX) || exit
printf '%s\\n%s' ${quotedForShell(name)} "$*" > "$call" && mv "$call" "$call.call" || exit
reply=${quotedForShell(this.programs)}/.\${call##*/}
until [ -s "$reply.exit" ]; do sleep 0.05; done
read -r code < "$reply.exit"
if [ "$code" = 0 ]; then cat "$reply"; else cat "$reply" >&2; fi
exit "$code"
`;
  }

  /** Replies to calls until `done`. */
  async serve(
    onCall: (call: StandInCall, reply: StandInReply) => void,
    done: AbortSignal,
  ): Promise<void> {
    while (await sleep(POLL_MS, true, { signal: done }).catch(() => false)) {
      for (const name of (await namesIn(this.calls)).filter((one) => /^\w+\.call$/.test(one))) {
        const [command = '', ...lines] = (await this.take(name)).split('\n');
        const call = { command, arguments: lines.join('\n') };
        const reply = replyTo(call, this.standIns);
        if (this.names.includes(command)) onCall(call, reply);
        const file = join(this.programs, `.${parse(name).name}`);
        await writeFile(file, reply.text.replace(/(?<=[^\n])$/, '\n'));
        await writeFile(`${file}.exit`, `${reply.exit}\n`);
      }
    }
  }

  /** The agent could have put a link or a pipe in a call's place. */
  private async take(name: string): Promise<string> {
    const path = join(this.calls, name);
    const file = await open(
      path,
      constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    ).catch(() => undefined);
    const read = await file?.read(Buffer.alloc(MOST_BYTES)).catch(() => undefined);
    await file?.close();
    await rm(path, { force: true, recursive: true });
    return read?.buffer.toString('utf8', 0, read.bytesRead) ?? '';
  }
}
