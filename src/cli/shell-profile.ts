import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { type Environment, TOOLCHAIN_NAMES } from '@/common/environment';
import { limits } from '@/domain/limits';

/**
 * The `PATH` and toolchain variables that the user's shell sets up, which a server started by systemd, launchd or ssh
 * lacks. What the server was given itself wins, so `nvm use` before starting it still holds.
 */
export async function toolchainFromProfile(own: Environment, shell: string): Promise<Environment> {
  const profile = await readShellVariables(own, shell);
  const folders = (path = '') => path.split(delimiter).filter(Boolean);
  const fromProfile = folders(profile.get('PATH'));
  const onlyOwn = folders(own.PATH).filter((folder) => !fromProfile.includes(folder));
  const missing = TOOLCHAIN_NAMES.filter((name) => own[name] === undefined && profile.has(name));
  return {
    ...Object.fromEntries(missing.map((name) => [name, profile.get(name)])),
    PATH: [...new Set([...onlyOwn, ...fromProfile])].join(delimiter),
  };
}

async function readShellVariables(own: Environment, shell: string) {
  // Through a file, because a profile may print anything, and may leave a daemon that keeps a pipe open.
  const folder = await mkdtemp(join(tmpdir(), 'taskproof-profile-'));
  try {
    // Interactive, because nvm and others install themselves in .bashrc or .zshrc.
    const { timedOut, code } = await execa(shell, ['-i', '-l', '-c', '/usr/bin/env -0 > "$TASKPROOF_VARIABLES"'], {
      // A minimal PATH, so that the folders in the result come from the profile and not from the server's PATH.
      env: { ...own, PATH: '/usr/local/bin:/usr/bin:/bin', TASKPROOF_VARIABLES: join(folder, 'variables') },
      extendEnv: false,
      // In a session of its own, it cannot take over the terminal.
      detached: true,
      stdio: 'ignore',
      timeout: limits.shellProfileSeconds * 1000,
      killSignal: 'SIGKILL',
      reject: false,
    });
    if (timedOut) throw new Error(`it took more than ${limits.shellProfileSeconds} seconds`);
    const listing = await readFile(join(folder, 'variables'), 'utf8').catch(() => {
      throw new Error(code ? `it could not be started (${code})` : 'it ended before it ran a command');
    });
    return new Map([...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
