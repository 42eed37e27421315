import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { applyWSSHandler } from '@trpc/server/adapters/ws';
import { type WebSocket, WebSocketServer } from 'ws';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { RUNNER_PATH, RUNNER_VERSION_HEADER } from '@/domain/runner';
import type { Services } from '../services';
import { credentialsOfUpgrade } from './credentials';
import { errorBody, httpStatus, toAppError } from './errors';
import type { RequestGuard } from './request-guard';
import type { Context } from './trpc/procedure';
import { appRouter } from './trpc/router';
import { encoder, SocketWriter } from './trpc/socket-writer';

/** tRPC over WebSocket, at /trpc, and the way in for runners. */
export function createSockets(services: Services, guard: RequestGuard) {
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: limits.requestBodyBytes,
    // `SocketWriter` writes ready-made frames to the socket itself.
    perMessageDeflate: false,
    // One message in each round of the event loop, so that other clients are served in between.
    allowSynchronousEvents: false,
  });
  const users = new WeakMap<WebSocket, string>();
  // Close the person's sockets. If they still have access, their pages reconnect at once and resume from their cursors.
  services.log.after('access_changed', ({ userId }) => {
    for (const client of server.clients) if (users.get(client) === userId) client.terminate();
  });

  applyWSSHandler({
    wss: server,
    router: appRouter,
    keepAlive: { enabled: true, pingMs: 30_000, pongWaitMs: 30_000 },
    maxBatchSize: limits.openCalls,
    experimental_encoder: encoder,
    createContext: ({ req, res }): Context => ({
      services,
      credentials: credentialsOfUpgrade(req),
      writer: new SocketWriter(res, req.socket),
    }),
  });

  return {
    async upgrade(request: IncomingMessage, socket: Duplex, head: Buffer) {
      socket.on('error', () => {});
      try {
        guard.check(request.headers.host, request.headers.origin);
        const path = request.url?.split('?')[0];
        if (path === RUNNER_PATH) {
          const version = request.headers[RUNNER_VERSION_HEADER]?.toString();
          const id = await services.runnerGate.identify(credentialsOfUpgrade(request).bearer, version);
          return services.host.runners.accept(id, { request, socket, head });
        }
        if (path !== '/trpc') throw new AppError('not_found', 'The WebSocket is at /trpc.');
        const actor = await services.authenticator.identify(credentialsOfUpgrade(request));
        server.handleUpgrade(request, socket, head, (client) => {
          if (actor.kind === 'person') users.set(client, actor.userId);
          server.emit('connection', client, request);
        });
      } catch (thrown) {
        const error = toAppError(thrown, services.logger);
        const status = httpStatus[error.code];
        const headers = [
          `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
          'Content-Type: application/json',
          'Connection: close',
        ];
        socket.end(`${headers.join('\r\n')}\r\n\r\n${JSON.stringify(errorBody(error))}`);
      }
    },
    close() {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}
