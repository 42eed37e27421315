import { join } from 'shlex';

export const clients = ['claude', 'codex', 'gemini', 'json'] as const;
export type Client = (typeof clients)[number];

const asJson = (taskproof: object) => JSON.stringify({ mcpServers: { taskproof } }, null, 2);

// A JSON string is also a TOML one.
const quoted = (text: string) => JSON.stringify(text);
const asToml = (...lines: string[]) => ['[mcp_servers.taskproof]', ...lines].join('\n');

export function stdioSettings(client: Client, { command, args }: { command: string; args: string[] }) {
  if (client === 'claude') return `claude mcp add --scope user taskproof -- ${join([command, ...args])}`;
  if (client === 'codex') return asToml(`command = ${quoted(command)}`, `args = [${args.map(quoted).join(', ')}]`);
  return asJson({ command, args });
}

export function httpSettings(client: Client, url: string, token: string) {
  const headers = { Authorization: `Bearer ${token}` };
  switch (client) {
    case 'claude':
      return `claude mcp add --scope user --transport http taskproof ${join([url, '--header', `Authorization: ${headers.Authorization}`])}`;
    case 'codex':
      return asToml(`url = ${quoted(url)}`, `http_headers = { Authorization = ${quoted(headers.Authorization)} }`);
    case 'gemini':
      // To Gemini CLI, `url` means the older SSE transport.
      return asJson({ httpUrl: url, headers });
    case 'json':
      return asJson({ type: 'http', url, headers });
  }
}
