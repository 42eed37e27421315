import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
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

const byName = (pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]));

/** An MCP client for a server as ACP describes one. */
export async function connectTools({ url, headers, command, args, env, cwd }) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    url
      ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: byName(headers) } })
      : new StdioClientTransport({ command, args, env: byName(env), cwd }),
  );
  return client;
}

/** What a call fails with, in the fields that a caller sees. */
export const failureOf = (call) =>
  call.then(
    () => null,
    (error) => ({ code: error.data?.appCode ?? error.meta?.responseJSON?.error.code, message: error.message }),
  );
