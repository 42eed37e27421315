import { randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { pino } from 'pino';
import { expect, vi } from 'vitest';
import { startRunner } from '@/host/runner/runner';
import { JumpingClock } from './clock.js';
import { Line } from './line.js';

export const listedRunner = async (server, id) =>
  (await server.api.runners.list.query()).runners.find((runner) => runner.id === id);

/** A runner in this process, on a clock that the test can move, which reaches its server through a `Line`. */
export class TestRunner {
  clock = new JumpingClock();

  /** `options` are those of `startRunner`. */
  static async add(server, scratch, { name = `runner-${randomUUID().slice(0, 4)}`, labels = [], ...options } = {}) {
    const added = await server.api.runners.add.mutate({ name, labels });
    const env = { PATH: process.env.PATH, HOME: scratch.folder() };
    const runner = Object.assign(new TestRunner(), added, {
      server,
      line: await Line.to(server.url, scratch),
      options: { dataFolder: scratch.folder(), env, ...options },
    });
    scratch.cleanups.push(() => runner.stop());
    return runner.start();
  }

  get folder() {
    return this.options.dataFolder;
  }

  listed = () => listedRunner(this.server, this.id);
  status = async () => (await this.listed())?.status;

  async start() {
    const { token, clock, line } = this;
    const logger = pino({ level: 'silent' });
    this.running = await startRunner({
      serverUrl: line.url,
      token,
      isContainer: false,
      clock,
      logger,
      ...this.options,
    });
    this.running.stopped.catch(() => {});
    // A fixture that serves a whole file cannot use `expect.poll`.
    await vi.waitFor(async () => expect(await this.status()).toBe('connected'), { timeout: 20_000, interval: 20 });
    return this;
  }

  stop() {
    return this.running?.close();
  }
}

/** As if an owner had chosen "A runner" in the settings of every repository, as each is added. */
export async function runEverythingOnRunner(server, scratch, env) {
  await server.services.db.execute(
    sql`alter table repositories alter column runs_on set default '{"kind": "runner", "label": ""}'`,
  );
  const { agents, jobs } = server.services.slots.count();
  const { runners } = await server.api.runners.list.query();
  const name = `test-${runners.length}`;
  return TestRunner.add(server, scratch, { name, env, maxAgents: agents.slots, maxJobs: jobs.slots });
}
