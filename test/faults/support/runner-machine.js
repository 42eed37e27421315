import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { Line } from '../../support/line.js';
import { Program } from '../../support/program.js';
import { listedRunner } from '../../support/runners.js';
import { patiently } from './invariants.js';
import { processesIn, survivors } from './processes.js';

/** The built program as a runner, with a folder that stands for its machine, and a line to the server. */
export class RunnerMachine {
  static async add(world, name) {
    const { scratch } = world;
    // A personal token may not add one.
    const { id, token } = await world.program.api.runners.add.mutate({ name });
    const folder = scratch.folder(`machine-${name}`);
    const env = { PATH: process.env.PATH, HOME: folder, TASKPROOF_RUNNER_TOKEN: token };
    const program = scratch.record(Object.assign(new Program(), { dataDir: join(folder, 'data'), cwd: folder, env }));
    const line = await Line.to(world.program.url, scratch);
    scratch.cleanups.push(() => program.kill('SIGTERM'));
    const machine = Object.assign(new RunnerMachine(), { world, id, name, folder, program, line });
    await machine.start();
    return machine;
  }

  status = async () => (await listedRunner(this.world, this.id))?.status;
  connected = () => expect.poll(this.status, patiently).toBe('connected');
  processes = () => processesIn([this.folder]);

  /** The runner and its worker outlive a server. All else here is that server's work. */
  outlivesServer({ pid, parent, command }) {
    const runner = this.program.server.pid;
    return pid === runner || (parent === runner && command.includes('worker.cjs'));
  }

  async start() {
    const { program, line } = this;
    program.server = program.run(['runner', '--server', line.url, '--data-dir', program.dataDir]);
    await this.connected();
  }

  async killAndStart() {
    expect((await this.program.kill()).signal, `what ended ${this.name}`).toBe('SIGKILL');
    const orphans = this.processes();
    await expect.poll(this.status, patiently).not.toBe('connected');
    await this.start();
    await vi.waitFor(() => expect(survivors(orphans, this.processes()), 'left by a runner').toEqual([]), patiently);
  }

  /** As when a machine burns: nothing on it gets to say goodbye, and its disk is gone. */
  async destroy() {
    this.line.cut();
    await this.program.kill();
    await vi.waitFor(() => {
      const left = this.processes();
      for (const { pid } of left) process.kill(pid, 'SIGKILL');
      expect(left).toEqual([]);
    }, patiently);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
