import { attempt } from './run.mjs';

const apt = (...args) =>
  process.getuid() === 0
    ? attempt('apt-get', args, { DEBIAN_FRONTEND: 'noninteractive' })
    : attempt('sudo', ['apt-get', ...args]);

/** Installs Debian packages, and says whether that worked. */
export const aptInstall = (...packages) =>
  apt('update') && apt('install', '--yes', '--no-install-recommends', ...packages);
