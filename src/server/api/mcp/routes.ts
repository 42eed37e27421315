import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Logger } from 'pino';
import { installation } from '@/common/installation';
import { type Actor, requireRole } from '@/domain/access';
import { AppError } from '@/domain/error';
import { DIRECTORY_HEADER } from '@/domain/local-api';
import { policyOf } from '@/domain/session-policy';
import type { Services } from '../../services';
import { toAppError } from '../errors';
import { authenticatedRoutes } from '../http/authenticated';
import { boardTools } from './board-tools';
import { coordinatorTools } from './coordinator-tools';
import { nodeTools } from './node-tools';
import { outsideTools } from './outside-tools';
import { runTools } from './run-tools';
import { sessionTools } from './session-tools';
import { listingOf, type Tool } from './tool';

/** Claude Code otherwise shows a model only the tools that it thinks of searching for. */
const LISTED_UP_FRONT = { 'anthropic/alwaysLoad': true };

/** Each request has a server of its own, which would otherwise build a validator while the agent waits to start. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** MCP over streamable HTTP. It keeps no state, so every request is identified anew and a restart loses nothing. */
export const mcpRoutes = (services: Services) =>
  authenticatedRoutes(services)
    .post('/', async (c) => {
      const directory = c.req.header(DIRECTORY_HEADER);
      const tools = toolsOf(services, c.var.actor, directory && Buffer.from(directory, 'base64url').toString());
      const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
      await serverOf(tools, services.logger).connect(transport);
      return transport.handleRequest(c.req.raw);
    })
    .all('/', (c) => c.body(null, 405, { allow: 'POST' }));

export function toolsOf(services: Services, actor: Actor, directory: string | undefined): Tool[] {
  if (actor.kind !== 'agent') {
    requireRole(actor, 'viewer');
    const person = { ...actor, throughAgent: true };
    return [
      ...runTools(services, person, directory),
      ...boardTools(services, person),
      ...outsideTools(services, person),
    ];
  }
  const { run, coordinatedRunId } = policyOf(actor);
  if (coordinatedRunId) return coordinatorTools(services.coordinator(actor, coordinatedRunId));
  return run ? nodeTools(services, actor, run.runId) : sessionTools(services, actor);
}

/** The SDK's lower-level server, so that bad arguments get the same error codes as at every other door. */
function serverOf(tools: Tool[], logger: Logger) {
  const server = new Server(
    { name: 'taskproof', version: installation.version },
    { capabilities: { tools: {} }, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map((tool) => ({ ...listingOf(tool), _meta: LISTED_UP_FRONT })),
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
