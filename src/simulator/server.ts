import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { messageOf } from '../base/errors';
import { EXAMPLE_WORLD } from './example-world';
import { sendReply, type SimulatedReply } from './reply';
import { type ModelRequest, parseRequest } from './request';
import { replyIn, type World } from './world';

export interface SimulatorOptions {
  world?: World;
  /** Sees each request first. It may delay it, or reply in the world's place. */
  intercept?: (
    request: ModelRequest,
  ) => SimulatedReply | undefined | Promise<SimulatedReply | undefined>;
}

export interface Simulator {
  url: string;
  close: () => Promise<void>;
}

/** Starts a stand-in for the Messages API on a free loopback port. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const server = createServer((incoming, response) => {
    serve(incoming, response, options).catch((error: unknown) => {
      response.writeHead(400).end(`The simulator cannot read this request: ${messageOf(error)}`);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: async () => {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

async function serve(
  incoming: IncomingMessage,
  response: ServerResponse,
  { world = EXAMPLE_WORLD, intercept }: SimulatorOptions,
): Promise<void> {
  if (incoming.method !== 'POST' || incoming.url?.split('?')[0] !== '/v1/messages') {
    response.writeHead(404).end();
    return;
  }
  const request = parseRequest(await text(incoming), incoming.headers);
  sendReply(response, request, (await intercept?.(request)) ?? replyIn(world, request));
}
