import type { Command } from 'commander';
import { messageOf } from '@/domain/error';
import { DIRECTORY_HEADER } from '@/domain/local-api';
import { encodeForHeader, findServer } from './client';
import { type CommonOptions, commonOptions } from './command';

export function addMcpCommand(program: Command) {
  program
    .command('mcp')
    .description('serve the operator’s MCP tools on stdio; inside an agent, that session’s')
    .action(async (_options, command) => relayMessages(commonOptions(command)));
}

/** Passes messages between stdio and the running server, which is the one place where tools are defined. */
async function relayMessages(options: CommonOptions) {
  const [{ StdioServerTransport }, { StreamableHTTPClientTransport }, { ErrorCode, isJSONRPCRequest }] =
    await Promise.all([
      import('@modelcontextprotocol/sdk/server/stdio.js'),
      import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
      import('@modelcontextprotocol/sdk/types.js'),
    ]);
  const local = new StdioServerTransport();
  // The server is looked up for each message: it may start, or restart with a new port and token, while a client runs.
  const remote = new StreamableHTTPClientTransport(new URL('http://localhost/mcp'), {
    async fetch(_url, init) {
      const { url, headers: own } = await findServer(options);
      const headers = {
        ...Object.fromEntries(new Headers(init?.headers)),
        ...own,
        [DIRECTORY_HEADER]: encodeForHeader(process.cwd()),
      };
      return fetch(`${url}/mcp`, { ...init, headers });
    },
  });
  remote.onmessage = (message) => void local.send(message);
  local.onmessage = (message) =>
    void remote.send(message).catch((failure) => {
      if (!isJSONRPCRequest(message)) return;
      const error = { code: ErrorCode.InternalError, message: `Taskproof: ${messageOf(failure)}` };
      return local.send({ jsonrpc: '2.0', id: message.id, error });
    });
  await remote.start();
  await local.start();
}
