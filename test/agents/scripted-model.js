import { once } from 'node:events';
import { createServer } from 'node:http';
import { dialects } from './model-dialects.js';

export const MODEL_KEY = 'dummy-key';

const writeArguments = (path) => ({
  write: { filePath: path, content: 'hello\n' },
  Write: { file_path: path, content: 'hello\n' },
  write_file: { file_path: path, content: 'hello\n' },
  exec_command: {
    cmd: `echo hello > ${path}`,
    sandbox_permissions: 'require_escalated',
    justification: 'write the file',
  },
});

const testArguments = {
  ...Object.fromEntries(
    ['Bash', 'bash', 'run_shell_command'].map((name) => [name, { command: 'npm test', description: 'Run the tests' }]),
  ),
  exec_command: { cmd: 'npm test' },
};

/** What a prompt says to have the model call one of Taskproof's tools. Several are called in order. */
export const callOf = (tool, input) => `TOOL ${tool} ${Buffer.from(JSON.stringify(input)).toString('base64url')}`;

/** Each agent offers an MCP tool to its model in a way of its own. */
function ourToolCall(declared, names, tool, input) {
  const direct = names.find((name) => new RegExp(`taskproof_+${tool}$`).test(name ?? ''));
  if (direct) return { name: direct, input };
  const namespace = declared.find(({ type, name }) => type === 'namespace' && name.includes('taskproof'))?.name;
  if (namespace) return { namespace, name: tool, input };
  return (
    names.includes('tool_call') && { name: 'tool_call', input: { name: `mcp__taskproof__${tool}`, arguments: input } }
  );
}

/**
 * A model on 127.0.0.1. "WRITE <path>" in a conversation gets one file-writing tool call, and "RUN-TESTS" one
 * `npm test`; anything else gets
 * "REPLY-<n>". It is the agents' proxy too, and refuses whatever they try to fetch from elsewhere.
 */
export async function startModel(scratch) {
  const calls = [];
  const written = new Set();

  let script = () => undefined;

  async function answer(body) {
    const tools = (body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? [tool.function ?? tool])
      .map(({ name }) => name);
    const history = JSON.stringify(body.messages ?? body.input ?? body.contents ?? '');
    const number = calls.push({ history, hasTools: tools.length > 0 });
    const scripted = await script({ body, history, tools, number });
    if (scripted) return { number, ...scripted, call: scripted.call && { id: `call_${number}`, ...scripted.call } };
    const [marker, tool, encoded] =
      [...history.matchAll(/TOOL (\w+) ([\w-]+)/g)].find(([text]) => !written.has(text)) ?? [];
    const call = marker && ourToolCall(body.tools ?? [], tools, tool, JSON.parse(Buffer.from(encoded, 'base64url')));
    if (call) return written.add(marker) && { number, call: { id: `call_${number}`, ...call } };
    const shell = history.includes('RUN-TESTS') && !written.has('tests') && tools.find((name) => name in testArguments);
    if (shell)
      return (
        written.add('tests') && { number, call: { id: `call_${number}`, name: shell, input: testArguments[shell] } }
      );
    const path = [...history.matchAll(/WRITE (\/[\w./-]+\.txt)/g)].at(-1)?.[1];
    const [name, input] = Object.entries(writeArguments(path)).find(([tool]) => tools.includes(tool)) ?? [];
    if (!path || !name || written.has(path)) return { number, text: `REPLY-${number}` };
    written.add(path);
    return { number, call: { id: `call_${number}`, name, input } };
  }

  const server = createServer(async (request, response) => {
    const raw = Buffer.concat(await request.toArray()).toString();
    const json = (value, status = 200, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const path = request.url.split('?')[0];
    const dialect = request.method === 'POST' && dialects.find(({ route }) => route.test(path));
    if (!dialect) return json({}, 404);
    if (!JSON.stringify(request.headers).includes(MODEL_KEY)) {
      return json(
        { type: 'error', error: { type: 'authentication_error', code: 401, message: 'invalid api key' } },
        401,
      );
    }
    const body = JSON.parse(raw);
    const { error, ...answered } = await answer(body);
    if (error) return json(error.body, error.status, error.headers);
    const { whole, events } = dialect.reply({ ...answered, model: body.model });
    if (!body.stream && !path.includes('stream')) return json(whole);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`,
      );
    }
    response.end();
  });
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.cleanups.push(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    calls,
    /**
     * `decide({ body, history, tools, number })` answers each call with `{ text }`, `{ call: { name, input } }` or
     * `{ error: { status, body, headers } }`, or with nothing for the usual answer. It may be async, to hold one back.
     */
    script(decide) {
      script = decide;
    },
  };
}
