import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import which from 'which';

const VERSION = '1.34';
const PREFIX = resolve('.cache', `kubernetes-${VERSION}`);
const PACKAGES = ['etcd', `kubernetes-server=${VERSION}`, 'kubernetes-helm=4'];
const PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'helm'];

export const programPath = (name) => resolve(PREFIX, 'bin', name);

/** Installs conda-forge's builds once. */
export function installKubernetesPrograms() {
  if (PROGRAMS.map(programPath).every(existsSync)) return;
  if (!which.sync('micromamba', { nothrow: true }))
    throw new Error('These tests need micromamba, which fetches etcd, Kubernetes and Helm from conda-forge.');
  const args = ['create', '--yes', '--quiet', '--no-deps', `--prefix=${PREFIX}`, '--channel=conda-forge'];
  const { status } = spawnSync('micromamba', [...args, ...PACKAGES], { stdio: ['ignore', 2, 2] });
  if (status !== 0) throw new Error(`micromamba could not install ${PACKAGES.join(', ')}.`);
}
