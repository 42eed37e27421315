import type { McpServer } from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

/** Calls a tool of the MCP server that the session was handed, as any agent would. */
export async function callTool([server]: McpServer[], name: string, input: Record<string, string>) {
  if (!server || !('url' in server)) throw new Error('This session has no MCP server over HTTP.');
  const headers = Object.fromEntries(server.headers.map((header) => [header.name, header.value]));
  const client = new Client({ name: 'taskproof-demo', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers } }));
  const { isError, content } = await client.callTool({ name, arguments: input }).finally(() => client.close());
  if (isError) throw new Error(`${name} was refused: ${JSON.stringify(content)}`);
}
