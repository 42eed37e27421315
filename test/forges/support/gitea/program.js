import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';

const VERSION = '1.25';
const PREFIX = resolve('.cache', `gitea-${VERSION}`);
const INSTALLED = resolve(PREFIX, 'bin/gitea');

function install() {
  if (!which.sync('micromamba', { nothrow: true }))
    throw new Error(
      `These tests need Gitea ${VERSION} or newer. Set GITEA to its program, or install micromamba, which then fetches it.`,
    );
  // The package depends on a git of its own, and the system's does as well.
  const args = ['create', '--yes', '--quiet', '--no-deps', `--prefix=${PREFIX}`, '--channel=conda-forge'];
  const { status } = spawnSync('micromamba', [...args, `gitea=${VERSION}`], { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error('micromamba could not install Gitea. Set GITEA to its program instead.');
}

/** Gitea's program: `GITEA`, else the one on the PATH, else conda-forge's, which is installed once. */
export function findOrInstallGitea() {
  const { GITEA } = process.env;
  const found = which.sync(GITEA || 'gitea', { nothrow: true });
  if (found) return resolve(found);
  if (GITEA) throw new Error(`GITEA is ${GITEA}, which is not a program.`);
  if (!existsSync(INSTALLED)) install();
  return INSTALLED;
}
