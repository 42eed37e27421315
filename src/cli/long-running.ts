// What `serve` and `runner` share.
import { InvalidArgumentError } from 'commander';
import { messageOf } from '@/domain/error';

export function count(value: string) {
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}

export function origin(value: string) {
  const url = /^https?:/i.test(value) && URL.canParse(value) ? new URL(value) : null;
  if (url?.pathname === '/') return url;
  throw new InvalidArgumentError('Give an address without a path, such as https://tasks.example.com.');
}

/** Into this process's own environment, so that git's hooks and filters get it too. */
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
