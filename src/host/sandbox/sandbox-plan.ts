import { lstatSync } from 'node:fs';
import { mkdir, realpath, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { isWithin } from '@/domain/paths';
import { joinPhrases, type Phrase, phrase } from '@/domain/phrase';
import type { SandboxPolicy, WorkspaceRef } from '../host';
import type { Layout } from '../layout';
import { SANDBOX_USER_ID } from './bubblewrap';
import { arrangeMounts, type Mount, read, readIfThere, systemMounts, write } from './mounts';
import { SANDBOX_HOME } from './paths';
import { OWN_FOLDERS, PersonalFolders } from './personal-folders';
import { installationMounts, programMounts, toolchainFolders } from './toolchains';

/** In place of the server's own, which name its people and its neighbours. */
const GENERATED_SETTINGS = {
  passwd: `sandbox:x:${SANDBOX_USER_ID}:${SANDBOX_USER_ID}::${SANDBOX_HOME}:/bin/sh\n`,
  group: `sandbox:x:${SANDBOX_USER_ID}:\n`,
  hosts: '127.0.0.1 localhost sandbox\n::1 localhost\n',
};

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
    const refuse = (why: Phrase) => new AppError('validation', joinPhrases([typed, why]));
    const expanded = typed.replace(/^~(?=$|\/)/, () => this.serverHome);
    if (!isAbsolute(expanded)) throw refuse(phrase`is not an absolute path. Give the full path on the server.`);
    const path = resolve(expanded);
    const real = await realpath(path).catch(() => null);
    if (!real) throw refuse(phrase`does not exist on the server.`);
    if (isWithin(this.layout.root, real))
      throw refuse(phrase`is in Taskproof’s data folder, which no sandbox may read.`);
    if (real === (await realOrSame(this.serverHome))) {
      throw refuse(
        phrase`is the whole home folder, with its keys and sign-ins. Name the files or folders that are needed.`,
      );
    }
    if (OWN_FOLDERS.test(path) || OWN_FOLDERS.test(real)) {
      throw refuse(phrase`would replace a folder that each sandbox has its own of. Name something narrower.`);
    }
    if ((await this.readPersonalFolders()).mayBeRedirected(path)) {
      throw refuse(
        phrase`is a path that an agent can turn into a link to something else. Name one that no agent writes.`,
      );
    }
    return path;
  }

  /** Fails, with the reason, if no sandbox may work in that folder of a person's. */
  async requireInPlace(folder: string, personal?: PersonalFolders) {
    const why = (personal ?? (await this.readPersonalFolders())).whyNotInPlace(folder);
    if (!why) return;
    throw new AppError(
      'precondition',
      phrase`The sandbox (Settings, Sandbox) cannot work in place in ${folder}, ${why}. Use a task’s own workspace, or another folder.`,
    );
  }

  /** What every program of the workspace gets, with `extra`, and the files that an agent's command line names. */
  async plan(workspace: WorkspaceRef, extra: Mount[], agentArgv: string[] = []) {
    const { layout, policy } = this;
    const [projectSettings, personal, borrowed] = await Promise.all([
      policy.settingsOf(workspace.projectId),
      this.readPersonalFolders(),
      Promise.all(workspace.repositories.map((repository) => this.borrowedFrom(repository))),
      this.prepareFolders(workspace),
    ]);
    if (!layout.owns(workspace)) await this.requireInPlace(workspace.folder, personal);
    // What an owner mounts is often a sign-in, such as ~/.npmrc.
    const settings = workspace.holdsForkCode ? { ...projectSettings, mounts: [] } : projectSettings;
    const lent = borrowed.flat().filter((path) => !(workspace.holdsForkCode && basename(path) === 'git-crypt'));
    const steady = (paths: string[]) => paths.filter((path) => !personal.mayBeRedirected(path));
    const isNarrow = ({ path }: Mount) => !personal.isTooWide(path);
    const toolchains = toolchainFolders(this.env, this.serverHome).filter((path) => !isWithin(layout.root, path));
    const wanted = [
      write(workspace.folder),
      write(layout.sandboxOf(workspace).home, SANDBOX_HOME),
      ...extra,
      ...systemMounts(),
      ...Object.keys(GENERATED_SETTINGS).map((name) => read(join(layout.temporary, name), join('/etc', name))),
      ...installationMounts(),
      ...programMounts(steady(agentArgv)),
      ...readIfThere(steady(toolchains)).filter(isNarrow),
      ...readIfThere(lent).filter(isNarrow),
      // One that has gone must not stop every task of the project. A program that misses it is told of the setting.
      ...readIfThere(steady(settings.mounts)),
    ];
    const mounts = [...arrangeMounts(wanted, personal.hidden), ...this.protectInPlace(workspace)];
    return { settings, mounts };
  }

  private async readPersonalFolders() {
    const [folders, home] = await Promise.all([this.policy.listFolders(), realOrSame(this.serverHome)]);
    return new PersonalFolders({ ...folders, home, dataFolder: this.layout.root }, this.env);
  }

  private async prepareFolders(workspace: WorkspaceRef) {
    const { layout } = this;
    const { folder } = workspace;
    const { home, store, incoming } = layout.sandboxOf(workspace);
    const own = [home, store, incoming, ...(layout.owns(workspace) ? [folder] : [])];
    await Promise.all(own.map((path) => mkdir(path, { recursive: true })));
    if ((await realpath(folder).catch(() => null)) !== folder) {
      throw new AppError(
        'precondition',
        phrase`The task’s folder was moved, deleted or replaced by a link. Put it back.`,
      );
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
