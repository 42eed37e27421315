import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { isWithin } from '@/domain/paths';
import type { SandboxPolicy, WorkspaceRef } from '../host';
import type { Layout } from '../layout';
import { SANDBOX_USER_ID } from './bubblewrap';
import { arrangeMounts, type Mount, read, readIfThere, systemMounts, write } from './mounts';
import { SANDBOX_HOME } from './paths';
import { installationMounts, toolchainFolders } from './toolchains';

/** In place of the server's own, which name its people and its neighbours. */
const GENERATED_SETTINGS = {
  passwd: `sandbox:x:${SANDBOX_USER_ID}:${SANDBOX_USER_ID}::${SANDBOX_HOME}:/bin/sh\n`,
  group: `sandbox:x:${SANDBOX_USER_ID}:\n`,
  hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
};

const OWN_FOLDERS = /^\/(|tmp|var|var\/tmp|etc|(proc|dev|taskproof)(\/.*)?)$/;

const realOrSame = (path: string) => realpath(path).catch(() => path);

/** Decides what a workspace's sandboxes can see. */
export class SandboxPlanner {
  readonly serverHome: string;
  /** By repository. */
  private readonly borrowed = new Map<string, Promise<string[]>>();
  /** By folder that a person gave: whether it had a `.git` before any sandbox of this server could write in it. */
  private readonly hadGit = new Map<string, boolean>();

  constructor(
    private readonly layout: Layout,
    private readonly policy: SandboxPolicy,
    private readonly env: Environment,
    private readonly findBorrowedFolders: (repository: string) => Promise<string[]>,
  ) {
    this.serverHome = env.HOME ?? homedir();
  }

  async writeGeneratedSettings() {
    for (const [name, content] of Object.entries(GENERATED_SETTINGS)) {
      await writeFile(join(this.layout.temporary, name), content);
    }
  }

  forgetRepository(repository: string) {
    this.borrowed.delete(repository);
  }

  async checkMount(typed: string) {
    const refuse = (why: string) => new AppError('validation', `${typed} ${why}`);
    const expanded = typed.replace(/^~(?=$|\/)/, () => this.serverHome);
    if (!isAbsolute(expanded)) throw refuse('is not an absolute path. Give the full path on the server.');
    const path = resolve(expanded);
    const real = await realpath(path).catch(() => null);
    if (!real) throw refuse('does not exist on the server.');
    if (isWithin(this.layout.root, real)) throw refuse('is in Taskproof’s data folder, which no sandbox may read.');
    if (real === (await realOrSame(this.serverHome))) {
      throw refuse('is the whole home folder, with its keys and sign-ins. Name the files or folders that are needed.');
    }
    if (OWN_FOLDERS.test(path) || OWN_FOLDERS.test(real)) {
      throw refuse('would replace a folder that each sandbox has its own of. Name something narrower.');
    }
    return path;
  }

  /** What every program of the workspace gets, and `extra`. */
  async plan(workspace: WorkspaceRef, extra: Mount[]) {
    const { layout, policy } = this;
    const [settings, repositories, serverHome, borrowed] = await Promise.all([
      policy.settingsOf(workspace.projectId),
      policy.listRepositories(),
      realOrSame(this.serverHome),
      Promise.all(workspace.repositories.map((repository) => this.borrowedFrom(repository))),
      this.prepareFolders(workspace),
    ]);
    const hidden = [layout.root, serverHome, ...repositories].filter((path) => existsSync(path));
    if (!layout.owns(workspace)) refuseInPlace(workspace.folder, layout.root, serverHome, repositories);
    const isLendable = ({ path }: Mount) => {
      const real = realpathSync(path);
      return !hidden.includes(real) && !isWithin(layout.root, real) && !OWN_FOLDERS.test(real);
    };
    const wanted = [
      write(workspace.folder),
      write(layout.sandboxOf(workspace).home, SANDBOX_HOME),
      ...extra,
      ...systemMounts(),
      ...Object.keys(GENERATED_SETTINGS).map((name) => read(join(layout.temporary, name), join('/etc', name))),
      ...installationMounts(),
      ...readIfThere(toolchainFolders(this.env, this.serverHome)).filter(isLendable),
      ...readIfThere(borrowed.flat()),
      // One that has gone must not stop every task of the project. A program that misses it is told of the setting.
      ...readIfThere(settings.mounts),
    ];
    const mounts = [...arrangeMounts(wanted, hidden), ...this.protectInPlace(workspace)];
    return { settings, mounts };
  }

  private async prepareFolders(workspace: WorkspaceRef) {
    const { layout } = this;
    const { folder } = workspace;
    const { home, store, incoming } = layout.sandboxOf(workspace);
    const own = [home, store, incoming, ...(layout.owns(workspace) ? [folder] : [])];
    await Promise.all(own.map((path) => mkdir(path, { recursive: true })));
    if ((await realpath(folder).catch(() => null)) !== folder) {
      throw new AppError('precondition', 'The task’s folder was moved, deleted or replaced by a link. Put it back.');
    }
  }

  private borrowedFrom(repository: string) {
    const known = this.borrowed.get(repository) ?? this.findBorrowedFolders(repository);
    this.borrowed.set(repository, known);
    // A repository that has gone lends nothing. Opening the workspace reports that.
    return known.catch(() => {
      this.forgetRepository(repository);
      return [];
    });
  }

  /** A hook or a filter that was planted in a person's own repository would run as that person. */
  private protectInPlace(workspace: WorkspaceRef): Mount[] {
    if (this.layout.owns(workspace)) return [];
    const gitDir = join(workspace.folder, '.git');
    const isThere = lstatSync(gitDir, { throwIfNoEntry: false })?.isSymbolicLink() === false;
    // One that appeared later may be an agent's, which it could swap for a link just before it is mounted.
    const isProtected = isThere && (this.hadGit.get(workspace.folder) ?? true);
    this.hadGit.set(workspace.folder, isProtected);
    return isProtected ? [read(gitDir)] : [];
  }
}

function refuseInPlace(folder: string, dataFolder: string, home: string, repositories: string[]) {
  const overlaps = (other: string) => isWithin(folder, other) || isWithin(other, folder);
  const refusal = (why: string) =>
    new AppError(
      'precondition',
      `The sandbox (Settings, Sandbox) cannot work in place in ${folder}, ${why}. Use a task’s own workspace, or another folder.`,
    );
  if (overlaps(dataFolder)) throw refusal('which overlaps Taskproof’s data folder');
  if (isWithin(folder, home)) throw refusal('which holds the home folder');
  // Its tracked hooks and its submodules' settings are files that the sandbox could write.
  if (repositories.some(overlaps)) throw refusal('because the server runs git unconfined in that repository');
}
