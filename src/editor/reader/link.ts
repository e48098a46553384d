import type { MessagePort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { AssayError, toAssayError } from '../../base/errors';

interface Message {
  /** A failure, in birpc's envelope. */
  e?: unknown;
}

type Failure = Pick<AssayError, 'code' | 'message' | 'nextStep'>;

/** Calls between two threads. A copied error would lose its code and next step, so they are sent apart. */
export function link<Remote extends object>(
  port: MessagePort | Worker,
  own: Record<string, unknown>,
): BirpcReturn<Remote> {
  return createBirpc<Remote>(own, {
    post: (message: unknown) => port.postMessage(message),
    on: (receive) => void port.on('message', receive),
    serialize: (sent: Message) => {
      if (!sent.e) return sent;
      const { code, message, nextStep } = toAssayError(sent.e);
      return { ...sent, e: { code, message, nextStep } };
    },
    deserialize: (got: Message) => {
      if (!got.e) return got;
      const { code, message, nextStep } = got.e as Failure;
      return { ...got, e: new AssayError(code, message, nextStep) };
    },
    timeout: -1,
  });
}
