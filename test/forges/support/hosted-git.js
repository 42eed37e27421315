import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../../support/scratch.js';

/**
 * Git as that user, or as nobody. The `git` of scratch.js blocks this process, and so the proxy and the stand-ins in
 * it: whatever reaches a forge must use this one.
 */
export async function gitAs(user, cwd, ...args) {
  const login = user?.login ?? 'nobody';
  const settings = [`user.name=${login}`, `user.email=${login}@example.com`, 'gc.auto=0', 'maintenance.auto=false'];
  if (user) settings.push(`http.extraHeader=Authorization: Basic ${btoa(`${login}:${user.token}`)}`);
  const options = { cwd, env: { PATH: process.env.PATH, GIT_TERMINAL_PROMPT: '0' }, extendEnv: false };
  const { stdout } = await execa('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options);
  return stdout.trim();
}

/** What people do to a hosted repository with git, from a working copy that the product never sees. */
export class HostedGit {
  #folder = null;

  constructor(scratch, remote, reader) {
    this.scratch = scratch;
    this.remote = remote;
    this.reader = reader;
  }

  async #git(user, ...args) {
    if (!this.#folder) {
      this.#folder = this.scratch.folder();
      await gitAs(user, this.#folder, 'init', '--template=', '--initial-branch=main');
    }
    return gitAs(user, this.#folder, ...args);
  }

  async #fetch() {
    await this.#git(this.reader, 'fetch', '--prune', this.remote, '+refs/heads/*:refs/remotes/origin/*');
    const names = await this.#git(null, 'for-each-ref', '--format=%(refname:lstrip=3)', 'refs/remotes/origin');
    return names.split('\n');
  }

  async #commitAndPush(branch, files, { user, force, message = 'Work' }) {
    const entries = Object.entries(files);
    for (const [name, content] of entries) if (content === null) rmSync(join(this.#folder, name));
    writeFiles(this.#folder, Object.fromEntries(entries.filter(([, content]) => content !== null)));
    await this.#git(user, 'add', '--all');
    await this.#git(user, 'commit', '--allow-empty', `--message=${message}`);
    await this.#git(user, 'push', this.remote, `${force ? '+' : ''}HEAD:refs/heads/${branch}`);
    return this.#git(user, 'rev-parse', 'HEAD');
  }

  async firstCommit(files, user) {
    await this.#git(user, 'status');
    await this.#commitAndPush('main', files, { user, message: 'Begin' });
  }

  async commit(branch, files, { from, ...options }) {
    const branches = await this.#fetch();
    const start = from ?? (branches.includes(branch) ? branch : 'main');
    await this.#git(null, 'checkout', '--force', '--detach', branches.includes(start) ? `origin/${start}` : start);
    return this.#commitAndPush(branch, files, options);
  }

  async setBranch(branch, commit, user) {
    await this.#fetch();
    await this.#git(user, 'push', this.remote, `+${commit}:refs/heads/${branch}`);
  }

  async deleteBranch(branch, user) {
    await this.#git(user, 'push', this.remote, `:refs/heads/${branch}`);
  }

  async resolve(ref) {
    const line = await this.#git(this.reader, 'ls-remote', this.remote, ref);
    return line.split('\t')[0] || null;
  }

  async inspect(...args) {
    await this.#fetch();
    return this.#git(this.reader, ...args);
  }
}
