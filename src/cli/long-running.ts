// What `serve` and `runner` share.
import { Option } from 'commander';
import { messageOf } from '@/domain/error';
import { count } from './option-values';

export const SHUTDOWN_MS = 20_000;

export const maxAgentsOption = () =>
  new Option('--max-agents <n>', 'agents at a time (default: 4 a core, and at most one a GB of memory)').argParser(
    count,
  );

export const maxJobsOption = () =>
  new Option('--max-jobs <n>', 'set-ups and checks at a time (default: one a core)').argParser(count);

/** Puts the shell profile's toolchain into this process's environment, so that git's hooks and filters get it too. */
export async function adoptToolchain() {
  const { toolchainFromProfile } = await import('./shell-profile');
  const shell = process.env.SHELL;
  if (!shell) return;
  try {
    Object.assign(process.env, await toolchainFromProfile(process.env, shell));
  } catch (error) {
    process.stderr.write(
      `The profile of ${shell} was not read: ${messageOf(error)}. Agents and checks get only this server’s own PATH.\n`,
    );
  }
}

export function untilStopRequested() {
  // A write past a file-size limit then only fails. execa would take the signal as a reason to die.
  process.on('SIGXFSZ', () => {});
  // The handlers stay: under npm, one Ctrl-C arrives twice, and the second must not cut the shutdown short.
  return new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
}
