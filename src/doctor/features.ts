import { join } from 'node:path';
import { t } from '../base/l10n';
import { whyNoSandbox } from '../claude/agent/bounds';
import { callError } from '../claude/errors';
import { Worker } from '../claude/worker';
import type { Library } from '../library/library';
import { type RunContext, withConnection } from '../runner/context';
import { namesIn } from '../system/files';
import { listChats } from '../workspace/chats';
import { type DoctorFinding, failed, ok, type Repair, warning } from './finding';

export async function probeFeatures(
  context: RunContext,
  library: Library,
  signal: AbortSignal,
): Promise<DoctorFinding[]> {
  const why = await whyNoSandbox(context.cli.env);
  return [
    ...(await tryOut(context, signal)),
    why === undefined
      ? ok(t`The sandbox starts.`)
      : warning(
          'SANDBOX_FAILED',
          t`There is no sandbox, so agents cannot use Bash, and checks that run code are not kept away from your files. ${why}`,
        ),
    ...(await conversations(library)),
  ];
}

/** On the built-in simulator, so it costs nothing. A CLI that reads input as commands never sends this one. */
function tryOut(context: RunContext, signal: AbortSignal): Promise<DoctorFinding[]> {
  return withConnection(context, { simulated: true, signal, models: [] }, async ({ cli }) => {
    const worker = new Worker(cli, { model: 'sonnet', effort: 'low', systemPrompt: '' });
    try {
      const { error } = await worker.ask({ input: '/clear', timeoutMs: 60_000, signal });
      if (error?.code === 'UNKNOWN')
        return [failed(callError('UNSUPPORTED_FEATURE', t`input is not sent as it is written`))];
      if (error) return [failed(error)];
      const slow = t`This version of Claude Code has to be started again for each call. Results are the same, but runs are slower. Look for an update of Skill Assay.`;
      return [
        ok(t`Input reaches the model as it is written.`),
        (await worker.rewind()) === 'confirmed'
          ? ok(t`Claude Code can stay open between calls, which makes runs faster.`)
          : warning('UNSUPPORTED_FEATURE', slow),
      ];
    } finally {
      await worker.end();
    }
  });
}

async function conversations({ workspace, claudeHome }: Library): Promise<DoctorFinding[]> {
  const { chats, broken } = await listChats(workspace);
  const root = join(claudeHome, 'projects');
  // Only the names of Claude Code's own files are read.
  const folders = chats.length > 0 ? await namesIn(root) : [];
  const kept = new Set(
    (await Promise.all(folders.map((name) => namesIn(join(root, name)).catch(() => [])))).flat(),
  );
  const clearing = (id: string): Repair => ({ action: 'clear_conversation', id });
  const findings = [
    ...broken.map(({ file, problem }) =>
      warning('SESSION_STATE_ERROR', problem, clearing(file.replace(/\.json$/, ''))),
    ),
    ...chats
      .filter(({ session }) => session && !kept.has(`${session.id}.jsonl`))
      .map(({ id, name }) => {
        const message = t`Claude Code no longer has the conversation "${name}". It can be rebuilt from its record.`;
        return warning('RESUME_FAILED', message, clearing(id));
      }),
  ];
  return findings.length > 0
    ? findings
    : [ok(t`Claude Code has lost none of your saved conversations.`)];
}
