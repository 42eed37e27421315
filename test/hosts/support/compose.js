import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';

const VERSION = '5.5.1';
const PREFIX = resolve('.cache', `docker-compose-${VERSION}`);

/** Docker Compose: the one in `DOCKER_COMPOSE`, else conda-forge's, which is installed once. */
export async function findOrInstallCompose() {
  if (process.env.DOCKER_COMPOSE) return which.sync(process.env.DOCKER_COMPOSE);
  const installed = resolve(PREFIX, 'bin/docker-compose');
  if (existsSync(installed)) return installed;
  if (!which.sync('micromamba', { nothrow: true }))
    throw new Error('This test needs Docker Compose. Set DOCKER_COMPOSE to its program, or install micromamba.');
  const args = ['create', '--yes', '--quiet', '--no-deps', `--prefix=${PREFIX}`, '--channel=conda-forge'];
  await execa('micromamba', [...args, `docker-compose=${VERSION}`]);
  return installed;
}
