import { Program } from './program.js';

/** `taskproof runner`, as people run it. `added` is what `runners.add` returned. */
export class RunnerProgram {
  constructor(scratch, serverUrl, { id, token }, env = {}) {
    const variables = { PATH: process.env.PATH, HOME: scratch.folder(), TASKPROOF_RUNNER_TOKEN: token, ...env };
    this.program = Object.assign(new Program(), { cwd: scratch.root, env: variables });
    Object.assign(this, { id, serverUrl, folder: scratch.folder() });
    scratch.cleanups.push(() => this.kill('SIGTERM'));
  }

  start(...args) {
    this.process = this.program.run(['runner', '--server', this.serverUrl, '--data-dir', this.folder, ...args]);
    return this;
  }

  async kill(signal = 'SIGKILL') {
    this.process?.kill(signal);
    return await this.process;
  }
}
