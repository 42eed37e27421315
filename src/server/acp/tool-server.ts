import type { McpServer } from '@agentclientprotocol/sdk';
import { type LocalApi, SESSION_TOKEN_VARIABLE, SESSION_URL_VARIABLE } from '@/domain/local-api';
import { installation } from '../installation';

const name = 'taskproof';

/** How an agent reaches its session's tools. ACP requires stdio of every agent, and HTTP only of one that offers it. */
export function toolServer({ url, token }: LocalApi, speaksHttp: boolean): McpServer {
  if (speaksHttp) {
    return { type: 'http', name, url: `${url}/mcp`, headers: [{ name: 'Authorization', value: `Bearer ${token}` }] };
  }
  const env = [
    { name: SESSION_URL_VARIABLE, value: url },
    { name: SESSION_TOKEN_VARIABLE, value: token },
  ];
  return { name, command: process.execPath, args: [installation.program, 'mcp'], env };
}
