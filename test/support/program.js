import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { execa } from 'execa';
import { apiClient, bearer } from './clients.js';
import { QUICK_FORK_ENV, QUICK_START_FLAGS } from './quick-start.js';

export const programPath = resolve('dist/taskproof.js');

/** The built `taskproof` program, run as people run it, on one data folder. */
export class Program {
  /** Flags and variables that change only how fast the program runs. A benchmark goes without them. */
  static tuning = { flags: QUICK_START_FLAGS, env: QUICK_FORK_ENV };
  path = programPath;
  nodeFlags = Program.tuning.flags;

  static async create(scratch, extraEnv = {}, storage = undefined) {
    const { dataDir, env } = await scratch.storage(storage);
    const program = Object.assign(new Program(), { dataDir, cwd: scratch.root, env: { ...env, ...extraEnv } });
    scratch.cleanups.push(() => program.kill('SIGTERM'));
    return program;
  }

  run(args, env = {}) {
    const options = {
      cwd: this.cwd,
      env: { ...Program.tuning.env, TASKPROOF_HOME: this.dataDir, ...this.env, ...env },
      extendEnv: false,
      reject: false,
      forceKillAfterDelay: 30_000,
    };
    return execa(process.execPath, [...this.nodeFlags, this.path, ...args], options);
  }

  async json(...args) {
    return JSON.parse((await this.run(['--json', ...args])).stdout);
  }

  /** Starts the server, on the port that it had before if it had one. */
  async serve(...args) {
    this.server = this.run(['serve', '--json', '--port', this.url ? new URL(this.url).port : '0', ...args]);
    const failed = this.server.then(({ stdout, stderr }) => [JSON.stringify({ error: stdout + stderr })]);
    const [line] = await Promise.race([once(createInterface({ input: this.server.stdout }), 'line'), failed]);
    this.announced = JSON.parse(line);
    if (this.announced.error) throw new Error(line);
    Object.assign(this, this.announced, JSON.parse(readFileSync(join(this.dataDir, 'local-api.json'), 'utf8')));
    this.api = apiClient(this.url, bearer(this.token));
    return this;
  }

  async kill(signal = 'SIGKILL') {
    this.server?.kill(signal);
    return await this.server;
  }
}

/** The built program, as a client of a server in the test's own process. */
export function cliOf(server, scratch) {
  const program = Object.assign(new Program(), { dataDir: server.dataDir, cwd: scratch.root, env: {} });
  return { json: (...args) => program.json(...args), text: async (...args) => (await program.run(args)).stdout };
}
