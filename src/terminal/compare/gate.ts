import { AssayError, toAssayError } from '../../base/errors';
import { oneLine } from '../../base/text';
import type { ResultStore } from '../../compare';
import { type Gate, type GateRequest, gatesOf, hasGates } from '../../reports';
import { replyWith } from './project-reply';

/** The gates that were asked for, and what they make of the exit code. */
export function decideGates(
  store: ResultStore,
  request: GateRequest,
): { gates: Gate[]; error?: AssayError | undefined } {
  if (!hasGates(request)) return { gates: [] };
  try {
    const gates = gatesOf(store, request);
    const failed = gates.filter(({ passed }) => !passed).map(({ sentence }) => sentence);
    return {
      gates,
      error: failed.length > 0 ? new AssayError('CHECK_FAILED', failed.join(' ')) : undefined,
    };
  } catch (error) {
    return { gates: [], error: toAssayError(error) };
  }
}

/** `replyWith`, under these gates. */
export function gatedReply(request: GateRequest): typeof replyWith {
  return async (store, more) => {
    const { gates, error } = decideGates(store, request);
    const { json, text } = await replyWith(store, hasGates(request) ? { ...more, gates } : more);
    const lines = gates.map(
      ({ passed, sentence }) => `Gate ${passed ? 'passed' : 'FAILED'}: ${oneLine(sentence, 500)}`,
    );
    return { json, text: [text, lines.join('\n')].filter(Boolean).join('\n\n'), error };
  };
}
