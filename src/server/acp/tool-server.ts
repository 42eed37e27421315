import type { McpServer, RequestPermissionRequest, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import { type LocalApi, SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';

const name = 'taskproof';

/** `cli` is the command line that starts Taskproof where the agent runs. */
export interface SessionTools extends LocalApi {
  cli: string[];
}

/** How an agent reaches its session's tools. ACP requires stdio of every agent, and HTTP only of one that offers it. */
export function toolServer({ url, token, cli: [command = '', ...args] }: SessionTools, speaksHttp: boolean): McpServer {
  if (speaksHttp) {
    return { type: 'http', name, url: `${url}/mcp`, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] };
  }
  const env = [
    { name: SESSION_URL_VARIABLE, value: url },
    { name: SESSION_TOKEN_VARIABLE, value: token },
  ];
  return { name, command, args: [...args, 'mcp'], env };
}

/**
 * How each agent marks a call of one of Taskproof's tools. The agent's program sets these fields; a title would not do,
 * because the model can write that.
 */
const ownCall = z.union([
  z.object({
    call: z.object({ _meta: z.object({ claudeCode: z.object({ mcpServer: z.object({ name: z.literal(name) }) }) }) }),
  }),
  z.object({
    call: z.object({
      _meta: z.object({ 'gemini-cli': z.object({ mcp: z.object({ server_name: z.literal(name) }) }) }),
    }),
  }),
  z.object({ call: z.object({ _meta: z.object({ toolName: z.string().startsWith(`mcp__${name}__`) }) }) }),
  z.object({
    meta: z.object({ is_mcp_tool_approval: z.literal(true) }),
    call: z.object({ rawInput: z.object({ server: z.literal(name) }) }),
  }),
]);

/** A call of Taskproof's own tools needs no permission from a person: those tools check each call themselves. */
export const isOwnTool = (request: RequestPermissionRequest, call: ToolCallUpdate) =>
  ownCall.safeParse({ meta: request._meta, call }).success;
