import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Logger } from 'pino';
import { AppError } from '@/domain/error';
import { installation } from '../../installation';
import type { Services } from '../../services';
import { toAppError } from '../errors';
import { authenticatedRoutes } from '../http/authenticated';
import { sessionTools } from './session-tools';
import type { Tool } from './tool';

/** Claude Code otherwise shows a model only the tools that it thinks of searching for. */
const LISTED_UP_FRONT = { 'anthropic/alwaysLoad': true };

/** MCP over streamable HTTP. It keeps no state, so every request is identified anew and a restart loses nothing. */
export const mcpRoutes = (services: Services) =>
  authenticatedRoutes(services)
    .post('/', async (c) => {
      const { actor } = c.var;
      if (actor.kind !== 'agent')
        throw new AppError('forbidden', 'These tools are for an agent that Taskproof started.');
      const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
      await serverOf(sessionTools(services, actor), services.logger).connect(transport);
      return transport.handleRequest(c.req.raw);
    })
    .all('/', (c) => c.body(null, 405, { allow: 'POST' }));

/** The SDK's lower-level server, so that bad arguments get the same error codes as at every other door. */
function serverOf(tools: Tool[], logger: Logger) {
  const server = new Server({ name: 'taskproof', version: installation.version }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ call: _, ...listed }) => ({ ...listed, _meta: LISTED_UP_FRONT })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const reply = await callTool(tools, params.name, params.arguments ?? {}).then(
      (data) => ({ ok: true, data }),
      (thrown) => {
        const { code, message } = toAppError(thrown, logger);
        return { ok: false, code, error: message };
      },
    );
    return { content: [{ type: 'text', text: JSON.stringify(reply) }], structuredContent: reply, isError: !reply.ok };
  });
  return server;
}

async function callTool(tools: Tool[], name: string, input: unknown) {
  const found = tools.find((tool) => tool.name === name);
  if (!found) throw new AppError('not_found', `There is no tool named ${name}.`);
  return found.call(input);
}
