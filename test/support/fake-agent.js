import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { connectTools } from './clients.js';

const selectable = (...ids) => ids.map((id) => ({ id, modelId: id, name: id }));
const offer = {
  modes: { currentModeId: 'ask', availableModes: selectable('ask', 'auto', 'plan') },
  models: { currentModelId: 'small', availableModels: selectable('small', 'large') },
};

export const refuse = (code, message) => () => Promise.reject({ code, message });

/** An ACP agent that the test plays. It answers everything but prompts, which wait for `nextTurn`. */
export class FakeAgent {
  /** One for each process that was started. */
  processes = [];
  calls = [];
  turns = [];
  taken = 0;
  events = new EventEmitter();
  capabilities = {
    loadSession: true,
    sessionCapabilities: { resume: {} },
    promptCapabilities: { image: true },
    mcpCapabilities: { http: true },
  };
  handlers = {
    initialize: () => ({ protocolVersion: 1, agentCapabilities: this.capabilities }),
    'session/new': () => ({ sessionId: randomUUID(), ...offer }),
    'session/resume': () => offer,
    'session/load': () => offer,
    // It echoes the change, as Claude does.
    'session/set_mode': ({ sessionId, modeId }, peer) =>
      peer.update(sessionId, 'current_mode_update', { currentModeId: modeId }) ?? {},
    'session/set_model': () => ({}),
    'session/cancel': (_params, peer) => this.turns.findLast((turn) => turn.peer === peer)?.end('cancelled'),
    'session/prompt': (params, peer) => new Promise((end, fail) => this.turns.push(new Turn(peer, params, end, fail))),
  };

  static async start(scratch) {
    const fakeAgent = new FakeAgent();
    const path = join(scratch.folder(), 's');
    const server = createServer((socket) => new Peer(fakeAgent, socket)).listen(path);
    await once(server, 'listening');
    fakeAgent.socket = path;
    fakeAgent.argv = [process.execPath, resolve('test/support/fake-agent-process.js'), path];
    scratch.cleanups.push(() => {
      for (const peer of fakeAgent.processes) peer.exit();
      server.close();
    });
    return fakeAgent;
  }

  get prompts() {
    return this.turns.map((turn) => turn.text);
  }

  paramsOf(method) {
    return this.calls.filter((call) => call.method === method).map((call) => call.params);
  }

  async nextTurn() {
    while (this.turns.length <= this.taken) await once(this.events, 'call', { signal: AbortSignal.timeout(30_000) });
    return this.turns[this.taken++];
  }

  /** A barrier: the next call of the method is not answered until `release`. */
  hold(method) {
    const usual = this.handlers[method];
    const barrier = {};
    const released = new Promise((release) => Object.assign(barrier, { release }));
    barrier.reached = new Promise((reach) => {
      this.handlers[method] = (params, peer) => {
        this.handlers[method] = usual;
        reach(peer);
        return released.then(() => usual(params, peer));
      };
    });
    return barrier;
  }
}

let added = 0;

export async function addFakeAgent(host, scratch) {
  const fakeAgent = await FakeAgent.start(scratch);
  fakeAgent.id = `fake-${++added}`;
  await host.api.agents.save.mutate({ id: fakeAgent.id, argv: fakeAgent.argv });
  // In a sandbox, it could not reach the test otherwise.
  if ((await host.api.sandbox.status.query()).settings.isOn)
    await host.api.sandbox.mount.mutate({ path: fakeAgent.socket });
  return fakeAgent;
}

class Peer {
  replies = new Map();

  constructor(fakeAgent, socket) {
    this.socket = socket.on('error', () => {});
    this.closed = new Promise((done) => socket.on('close', done));
    const lines = createInterface({ input: socket }).on('error', () => {});
    lines.on('line', async (line) => {
      const message = JSON.parse(line);
      if (message.pid) return fakeAgent.processes.push(Object.assign(this, message));
      const { id, method, params } = message;
      if (!method) return this.replies.get(id)?.(message);
      this.toolServer = params?.mcpServers?.[0] ?? this.toolServer;
      fakeAgent.calls.push({ method, params });
      fakeAgent.events.emit('call');
      const reply = await Promise.resolve(fakeAgent.handlers[method](params, this)).then(
        (result) => ({ result }),
        (error) => ({ error }),
      );
      if (id !== undefined) this.write({ id, ...reply });
    });
  }

  write(message) {
    this.socket.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }

  request(method, params) {
    const id = randomUUID();
    this.write({ id, method, params });
    return new Promise((done) => this.replies.set(id, done));
  }

  update(sessionId, sessionUpdate, fields) {
    this.write({ method: 'session/update', params: { sessionId, update: { sessionUpdate, ...fields } } });
  }

  exit() {
    this.socket.end();
  }
}

class Turn {
  constructor(peer, { sessionId, prompt }, end, fail) {
    const text = prompt.findLast((block) => block.type === 'text')?.text;
    Object.assign(this, {
      peer,
      sessionId,
      prompt,
      text,
      fail,
      end: (stopReason = 'end_turn', usage) => end({ stopReason, usage }),
    });
  }

  update(kind, fields) {
    this.peer.update(this.sessionId, kind, fields);
    return this;
  }

  say(text) {
    return this.update('agent_message_chunk', { content: { type: 'text', text } });
  }

  /** Calls one of the session's MCP tools, and returns its structured reply. */
  async tool(name, input) {
    const client = await connectTools(this.peer.toolServer);
    return (await client.callTool({ name, arguments: input }).finally(() => client.close())).structuredContent;
  }

  async ask(title = 'Write a file', call = {}) {
    // The ids say the opposite of the kinds: only a client that goes by kind gets this right.
    const options = [
      { optionId: 'reject', name: 'Yes', kind: 'allow_once' },
      { optionId: 'allow', name: 'No', kind: 'reject_once' },
    ];
    const params = { sessionId: this.sessionId, toolCall: { toolCallId: title, title, ...call }, options };
    return (await this.peer.request('session/request_permission', params)).result.outcome;
  }
}
