import type { Command } from 'commander';
import { messageOf } from '@/domain/error';
import type { LocalApi } from '@/domain/local-api';
import { findServer } from './client';
import { commonOptions } from './command';

export function addMcpCommand(program: Command) {
  program
    .command('mcp')
    .description('serve MCP on stdio; inside an agent, with that session’s tools')
    .action(async (_options, command) => bridge(await findServer(commonOptions(command).dataDir)));
}

/** Passes messages between stdio and the running server, which is the one place where tools are defined. */
async function bridge({ url, token }: LocalApi) {
  const [{ StdioServerTransport }, { StreamableHTTPClientTransport }, { ErrorCode, isJSONRPCRequest }] =
    await Promise.all([
      import('@modelcontextprotocol/sdk/server/stdio.js'),
      import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
      import('@modelcontextprotocol/sdk/types.js'),
    ]);
  const local = new StdioServerTransport();
  const remote = new StreamableHTTPClientTransport(new URL('/mcp', url), {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
  });
  remote.onmessage = (message) => void local.send(message);
  local.onmessage = (message) =>
    void remote.send(message).catch((failure) => {
      if (!isJSONRPCRequest(message)) return;
      const error = { code: ErrorCode.InternalError, message: `Taskproof at ${url}: ${messageOf(failure)}` };
      return local.send({ jsonrpc: '2.0', id: message.id, error });
    });
  await remote.start();
  await local.start();
}
