import { pino } from 'pino';
import { test as base, expect } from 'vitest';
import { toPlain } from '@/domain/plain-transcript';
import { startServer } from '@/server/main';
import { apiClient, bearer, socketClient } from './clients.js';
import { JumpingClock } from './clock.js';
import { addFakeAgent } from './fake-agent.js';
import { runEverythingOnRunner } from './runners.js';
import { withScratch } from './scratch.js';

export const IDLE_MS = 15 * 60_000;

/** `SANDBOX=on` runs any test's tasks in the sandbox. */
const SANDBOXED = process.env.SANDBOX === 'on';
/** `WORK_ON=runner` runs them on a runner. */
const ON_RUNNER = process.env.WORK_ON === 'runner';

/** A whole server in this process, on a clock that the test can move. */
export class TestServer {
  loggedErrors = [];

  static async start(
    scratch,
    { env, storage: where, clock = new JumpingClock(), sandbox = SANDBOXED, onRunner = ON_RUNNER, ...options } = {},
  ) {
    const storage = await scratch.storage(where);
    const server = Object.assign(new TestServer(), storage, { clock });
    const logger = pino({ level: 'error' }, { write: (line) => server.loggedErrors.push(line) });
    const settings = {
      ...storage,
      env: { ...storage.env, ...env },
      host: '127.0.0.1',
      port: 0,
      idleMinutes: 15,
      clock,
      logger,
    };
    Object.assign(server, await startServer({ ...settings, ...options }));
    server.headers = bearer(server.services.authenticator.localToken);
    server.api = apiClient(server.url, server.headers);
    scratch.cleanups.push(server.close);
    if (sandbox) await server.api.sandbox.save.mutate({ isOn: true });
    if (onRunner) server.runner = await runEverythingOnRunner(server, scratch, settings.env);
    return server;
  }

  socket(scratch, headers = this.headers) {
    const client = socketClient(this.url, headers);
    scratch.cleanups.push(client.close);
    return client;
  }
}

/** One task, as a person would follow it. */
export class TaskHandle {
  constructor(host, id) {
    this.host = host;
    this.id = id;
    this.ref = { taskId: id };
  }

  static async create(host, scratch, agentId, fields = {}) {
    const repositories = fields.repositories ?? [{ path: scratch.repository() }];
    const { id } = await host.api.tasks.create.mutate({
      title: 'A task',
      prompt: 'Do it',
      agentId,
      ...fields,
      repositories,
    });
    return new TaskHandle(host, id);
  }

  get = () => this.host.api.tasks.get.query(this.ref);
  settled = () => this.host.api.tasks.wait.query(this.ref);
  details = () => this.host.api.tasks.details.query(this.ref);
  move = (step, fields) => this.host.api.tasks.move.mutate({ ...this.ref, step, ...fields });
  receipt = () => this.host.api.proof.receipt.query(this.ref);
  proof = (command, fields) => this.host.api.proof[command].mutate({ ...this.ref, ...fields });
  do = (command) => this.host.api.tasks[command].mutate(this.ref);
  chat = (command, fields) => this.host.api.chat[command].mutate({ ...this.ref, ...fields });
  send = (text, fields) => this.chat('send', { text, ...fields });
  transcript = (fields) => this.host.api.chat.transcript.query({ ...this.ref, ...fields });
  steps = async () => (await this.details()).history.map(({ step }) => step).reverse();
  states = async () => (await this.get()).sessions.map(({ state }) => state);
  queue = async () => (await this.transcript()).queue.map(({ text }) => text);
  notices = async (fields) =>
    (await this.transcript(fields)).messages
      .filter(({ body }) => body.kind === 'notice')
      .map(({ body, text }) => [body.code, text]);
  log = async (fields) =>
    (await this.transcript(fields)).messages.map(toPlain).map((plain) => `${plain?.role}: ${plain?.text}`);
}

/** The tests of a file share a server. Each has its own agent, and ends with no error in the server's log. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  server: [({}, use) => withScratch(async (scratch) => use(await TestServer.start(scratch))), { scope: 'file' }],
  // biome-ignore lint/correctness/noEmptyPattern: as above
  scratch: ({}, use) => withScratch(use),

  async agent({ server, scratch }, use) {
    await use(await addFakeAgent(server, scratch));
    expect(server.loggedErrors.splice(0)).toEqual([]);
  },

  async newTask({ server, scratch, agent }, use) {
    const made = [];
    await use(async (fields) => {
      made.push(await TaskHandle.create(server, scratch, agent.id, fields));
      return made.at(-1);
    });
    for (const task of made) await task.do('archive').catch(() => {});
    await server.services.runtimes.drain();
  },

  /** After one turn: in Review, its agent idle. */
  async reviewed({ newTask, agent }, use) {
    const task = await newTask();
    (await agent.nextTurn()).say('Did it').end();
    await task.settled();
    await use(task);
  },

  /** Moved to Done, its runtime released. */
  async completed({ reviewed, server }, use) {
    await reviewed.move('Done');
    server.clock.jump(IDLE_MS);
    await expect.poll(reviewed.states).toEqual(['completed']);
    await server.services.runtimes.drain();
    await use(reviewed);
  },
});
