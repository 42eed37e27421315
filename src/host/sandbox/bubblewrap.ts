import { execa } from 'execa';
import which from 'which';
import type { Environment } from '@/common/environment';
import { type SandboxProblem, sandboxUnavailable } from '@/domain/sandbox';
import { type Mount, systemMounts } from './mounts';

export const SANDBOX_USER_ID = 1000;

const ISOLATION = [
  '--unshare-all',
  // `--unshare-all` alone would go on without a user namespace, with root's rights if the server has those.
  '--unshare-user',
  '--die-with-parent',
  ['--cap-drop', 'ALL'],
  // Codex's own sandbox fails as uid 0, and its turn looks fine all the same.
  ['--uid', `${SANDBOX_USER_ID}`],
  ['--gid', `${SANDBOX_USER_ID}`],
  ['--hostname', 'sandbox'],
  ['--proc', '/proc'],
  ['--dev', '/dev'],
  ['--tmpfs', '/tmp'],
  ['--tmpfs', '/var/tmp'],
].flat();

const REFUSED_NAMESPACE = /namespace|uid map|gid map|setgroups|RTM_NEWADDR|Operation not permitted|Permission denied/i;
const PROBE_MS = 20_000;

function mountArguments(mount: Mount) {
  switch (mount.kind) {
    case 'read':
      return ['--ro-bind', mount.source, mount.path];
    case 'write':
      return ['--bind', mount.source, mount.path];
    case 'link':
      return ['--symlink', mount.source, mount.path];
    case 'hide':
      return ['--tmpfs', mount.path];
  }
}

function commandLine(program: string, mounts: Mount[], argv: string[], hasTerminal: boolean) {
  return [
    program,
    ...ISOLATION,
    // In a session of its own, a terminal's program would not get Ctrl-C, and bubblewrap would die of it.
    ...(hasTerminal ? [] : ['--new-session']),
    ...mounts.flatMap(mountArguments),
    // Otherwise a write to a folder that is not mounted would seem to succeed.
    ...['--remount-ro', '/'],
    ...['--chdir', '/'],
    '--',
    ...argv,
  ];
}

/** Finds bubblewrap, and makes its command lines. Nothing gets one while no sandbox can start. */
export class Bubblewrap {
  /** The program that was last seen to work. */
  private proven: string | null = null;

  constructor(private readonly env: Environment) {}

  async problem(): Promise<SandboxProblem | null> {
    if (process.platform !== 'linux') return { cause: 'not_linux', detail: '' };
    const program = which.sync('bwrap', { path: this.env.PATH, nothrow: true });
    if (!program) return { cause: 'not_installed', detail: '' };
    if (program === this.proven) return null;

    const [, ...args] = commandLine(program, systemMounts(), ['/bin/sh', '-c', ':'], false);
    const { failed, stderr } = await execa(program, args, { reject: false, timeout: PROBE_MS, extendEnv: false });
    if (failed) {
      const detail = stderr.trim().slice(0, 300);
      return { cause: REFUSED_NAMESPACE.test(detail) ? 'namespaces_restricted' : 'failed', detail };
    }
    this.proven = program;
    return null;
  }

  async command(mounts: Mount[], argv: string[], { hasTerminal = false } = {}) {
    const problem = await this.problem();
    if (problem || !this.proven) throw sandboxUnavailable(problem ?? { cause: 'failed', detail: '' });
    return commandLine(this.proven, mounts, argv, hasTerminal);
  }
}
