// The demo agent: a real ACP process with a script in place of a model. Its argument is where it keeps conversations.

import { randomUUID } from 'node:crypto';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as pause } from 'node:timers/promises';
import * as acp from '@agentclientprotocol/sdk';
import { commands, playTurn } from './demo-script';
import type { Stage } from './demo-stage';

const WORD_MS: Record<string, number> = { steady: 22, instant: 0, hasty: 60, minimal: 110, thorough: 130 };
const CONTEXT_SIZE = 8000;

const folder = process.argv[2] ?? join(homedir(), '.taskproof-demo');
const fileOf = (sessionId: string) => join(folder, `${encodeURIComponent(sessionId)}.json`);
const settings: Record<string, string> = { mode: 'auto', model: 'steady' };
let cwd = '';
let toolServers: acp.McpServer[] = [];
let requests: string[] = [];
let turn = new AbortController();

function select(id: string, names: Record<string, string>): acp.SessionConfigOption {
  const options = Object.entries(names).map(([value, name]) => ({ value, name }));
  return { id, name: id, category: id, type: 'select', currentValue: settings[id] ?? '', options };
}

const offer = () => ({
  configOptions: [
    select('mode', { ask: 'Ask first', auto: 'Edit freely' }),
    select('model', { steady: 'Steady', instant: 'Instant', hasty: 'Hasty', minimal: 'Minimal', thorough: 'Thorough' }),
  ],
});

async function begin(
  client: acp.AgentContext,
  sessionId: string,
  place: { cwd: string; mcpServers?: acp.McpServer[] },
) {
  cwd = place.cwd;
  toolServers = place.mcpServers ?? [];
  await client.notify('session/update', {
    sessionId,
    update: { sessionUpdate: 'available_commands_update', availableCommands: commands },
  });
  return { sessionId, ...offer() };
}

function stageFor(client: acp.AgentContext, { sessionId, prompt }: acp.PromptRequest): Stage {
  const { signal } = turn;
  const send: Stage['send'] = async (update) => {
    signal.throwIfAborted();
    await client.notify('session/update', { sessionId, update });
  };
  return {
    cwd,
    model: settings.model ?? '',
    requests,
    images: prompt.filter((block) => block.type === 'image').length,
    send,
    async say(text, sessionUpdate = 'agent_message_chunk') {
      for (const word of text.split(/(?<=\s)/)) {
        await send({ sessionUpdate, content: { type: 'text', text: word } });
        await pause(WORD_MS[settings.model ?? '']);
      }
    },
    async callTool(name, input) {
      // Loaded late, so that the agent starts at once.
      const { callTool } = await import('./call-tool');
      await callTool(toolServers, name, input);
      const call = { toolCallId: randomUUID(), title: name, rawInput: input };
      await send({ sessionUpdate: 'tool_call', ...call, kind: 'other', status: 'completed' });
    },
    async mayEdit(toolCall) {
      if (settings.mode === 'auto') return true;
      const options: acp.PermissionOption[] = [
        { optionId: 'yes', name: 'Allow', kind: 'allow_once' },
        { optionId: 'no', name: 'Reject', kind: 'reject_once' },
      ];
      const { outcome } = await client.request('session/request_permission', { sessionId, toolCall, options });
      if (outcome.outcome === 'cancelled') turn.abort();
      return outcome.outcome === 'selected' && outcome.optionId === 'yes';
    },
  };
}

acp
  .agent({ name: 'taskproof-demo' })
  .onRequest('initialize', () => ({
    protocolVersion: acp.PROTOCOL_VERSION,
    agentCapabilities: {
      mcpCapabilities: { http: true },
      promptCapabilities: { image: true },
      sessionCapabilities: { resume: {} },
    },
  }))
  .onRequest('session/new', ({ client, params }) => begin(client, randomUUID(), params))
  .onRequest('session/resume', async ({ client, params }) => {
    const stored = await readFile(fileOf(params.sessionId), 'utf8').catch(() => {
      throw acp.RequestError.resourceNotFound(params.sessionId);
    });
    requests = JSON.parse(stored);
    return begin(client, params.sessionId, params);
  })
  .onRequest('session/set_config_option', ({ params }) => {
    settings[params.configId] = String(params.value);
    return offer();
  })
  .onNotification('session/cancel', () => turn.abort())
  .onRequest('session/prompt', async ({ client, params }) => {
    turn = new AbortController();
    requests.push(params.prompt.findLast((block) => block.type === 'text')?.text ?? '');
    await mkdir(folder, { recursive: true });
    await writeFile(fileOf(params.sessionId), JSON.stringify(requests));
    const stage = stageFor(client, params);
    try {
      await playTurn(stage);
      // It has no tokens; it counts the characters that it remembers.
      await stage.send({
        sessionUpdate: 'usage_update',
        used: Math.min(requests.join('').length, CONTEXT_SIZE),
        size: CONTEXT_SIZE,
      });
    } catch (error) {
      if (!turn.signal.aborted) throw error;
    }
    return { stopReason: turn.signal.aborted ? 'cancelled' : 'end_turn' };
  })
  .connect(
    acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>),
  );
