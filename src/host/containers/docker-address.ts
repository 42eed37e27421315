import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DockerOptions } from 'dockerode';
import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import { RunnerUnavailable } from '@/domain/runner-failure';

/** Docker Desktop's socket if there is one, else the system's. */
function defaultSocket({ HOME }: Environment) {
  const desktop = HOME && join(HOME, '.docker/run/docker.sock');
  return desktop && existsSync(desktop) ? desktop : '/var/run/docker.sock';
}

function certificatesIn(folder: string) {
  const read = (name: string) => readFileSync(join(folder, name));
  try {
    return { ca: read('ca.pem'), cert: read('cert.pem'), key: read('key.pem') };
  } catch (error) {
    throw new RunnerUnavailable('engine_away', `Docker’s certificates could not be read: ${messageOf(error)}`);
  }
}

/**
 * Where Docker's API is, by the variables that its own client reads. Each result names `host` and `protocol`, since
 * dockerode would take a missing one from this process's environment.
 */
export function dockerAddress(env: Environment): DockerOptions {
  const { DOCKER_HOST, DOCKER_TLS_VERIFY, DOCKER_CERT_PATH, HOME = '' } = env;
  if (!DOCKER_HOST) return { protocol: 'http', host: undefined, socketPath: defaultSocket(env) };
  if (DOCKER_HOST.startsWith('unix:///'))
    return { protocol: 'http', host: undefined, socketPath: DOCKER_HOST.slice('unix://'.length) };

  const url = DOCKER_HOST.startsWith('tcp://') && URL.canParse(DOCKER_HOST) ? new URL(DOCKER_HOST) : null;
  // The value is left out of the message, since it may hold a password.
  if (!url?.hostname)
    throw new RunnerUnavailable('engine_away', 'DOCKER_HOST must be unix:///PATH or tcp://HOST:PORT.');
  if (!DOCKER_TLS_VERIFY) return { protocol: 'http', host: url.hostname, port: url.port || 2375 };
  const certificates = certificatesIn(DOCKER_CERT_PATH || join(HOME, '.docker'));
  return { protocol: 'https', host: url.hostname, port: url.port || 2376, ...certificates };
}
