import { createTRPCClient, createWSClient, httpLink, wsLink } from '@trpc/client';
import { WebSocket } from 'ws';

export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const apiClient = (url, headers) => createTRPCClient({ links: [httpLink({ url: `${url}/trpc`, headers })] });

export function socketClient(url, headers) {
  const sockets = [];
  class SignedSocket extends WebSocket {
    constructor(address) {
      super(address, { headers });
      sockets.push(this.on('error', () => {}));
    }
  }
  const client = createWSClient({
    url: `${url.replace('http', 'ws')}/trpc`,
    WebSocket: SignedSocket,
    retryDelayMs: () => 10,
  });
  return { api: createTRPCClient({ links: [wsLink({ client })] }), sockets, close: () => client.close() };
}

/** What a call fails with, in the fields that a caller sees. */
export const failureOf = (call) =>
  call.then(
    () => null,
    (error) => ({ code: error.data?.appCode ?? error.meta?.responseJSON?.error.code, message: error.message }),
  );
