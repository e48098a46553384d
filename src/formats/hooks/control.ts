import { isRecord, tryJson } from '../../base/values';
import { describeIssues, z } from '../../base/zod';
import { failure, type Parsed, warning } from '../parsed';
import type { HookEvent } from './events';

const specific = z.looseObject({
  hookEventName: z.string(),
  additionalContext: z.string().optional(),
  permissionDecision: z.enum(['allow', 'deny', 'ask', 'defer']).optional(),
  permissionDecisionReason: z.string().optional(),
  updatedInput: z.record(z.string(), z.unknown()).optional(),
  decision: z
    .looseObject({ behavior: z.enum(['allow', 'deny']), message: z.string().optional() })
    .optional(),
  retry: z.boolean().optional(),
});
const control = z.object({
  continue: z.boolean().optional(),
  stopReason: z.string().optional(),
  suppressOutput: z.boolean().optional(),
  systemMessage: z.string().optional(),
  terminalSequence: z.string().optional(),
  decision: z.enum(['approve', 'block']).optional(),
  reason: z.string().optional(),
  hookSpecificOutput: specific.optional(),
});

export type HookControl = z.infer<typeof control>;

/** The control JSON on a hook's stdout. Undefined for plain text, and after an error. */
export function readControl(event: HookEvent, stdout: string): Parsed<HookControl | undefined> {
  const text = stdout.trim();
  const dropped = (why: string): Parsed<undefined> =>
    failure(`Claude Code ignores the hook's JSON: ${why}.`);
  if (!text.startsWith('{') || !text.endsWith('}')) {
    const buried = /\{[^]*"(decision|hookSpecificOutput|continue)"\s*:/.test(text);
    const note = "Stdout holds more than the hook's JSON, so all of it counts as plain text.";
    return { value: undefined, problems: buried ? [warning(note)] : [] };
  }
  const raw = tryJson(text);
  if (!isRecord(raw)) return dropped('it is not one valid JSON object');
  const { data, error: issues } = control.safeParse(raw);
  if (issues) return dropped(describeIssues(issues));
  const named = data.hookSpecificOutput?.hookEventName ?? event;
  if (named !== event) return dropped(`its hookEventName is "${named}", and the event is ${event}`);
  const problems = Object.keys(raw)
    .filter((key) => !Object.hasOwn(control.shape, key))
    .map((key) =>
      Object.hasOwn(specific.shape, key)
        ? warning(`"${key}" is ignored: it belongs inside "hookSpecificOutput".`)
        : warning(`"${key}" is ignored: a hook's JSON has no such field.`),
    );
  return { value: data, problems };
}
