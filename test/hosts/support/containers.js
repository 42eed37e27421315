import { readFileSync } from 'node:fs';
import { bearer, socketClient } from '../../support/clients.js';
import { freePort } from '../../support/free-port.js';
import { Program } from '../../support/program.js';
import { Podman } from './podman.js';

/** Makes a container of `image` the place of the new workspaces of the repository at `path`. */
export const runInContainer = ({ api }, path, image, limits = {}) =>
  api.project.saveRepository.mutate({ path, runsOn: { kind: 'container', image, ...limits } });

/** What `TestServer.start` needs to start containers in this podman. */
export async function containerOptions(podman) {
  const port = await freePort();
  return {
    host: podman.hostAddress,
    port,
    containers: 'docker',
    runnerUrl: new URL(`http://${podman.hostAddress}:${port}`),
    containerNetwork: podman.network,
    env: podman.env,
  };
}

/** The built program, serving with `--containers docker` on a podman of its own. `serve` starts it again after a kill. */
export async function serveWithContainers(scratch, { env, flags = [] } = {}) {
  const podman = await Podman.start(scratch);
  const { host, runnerUrl, containerNetwork } = await containerOptions(podman);
  const program = await Program.create(scratch, { ...env, ...podman.env });
  // It keeps the port of its earlier address.
  program.url = runnerUrl.origin;
  const engineFlags = ['--containers=docker', `--runner-url=${runnerUrl}`, `--container-network=${containerNetwork}`];
  const serve = () => program.serve(`--host=${host}`, ...engineFlags, ...flags);
  await serve();
  return { podman, program, serve };
}

/** The command of test/support/shell-agent.js with its source in it, since a container has no file of the tests. */
export const shellAgentArgv = () => [
  'node',
  '--input-type=module',
  '--eval',
  readFileSync('test/support/shell-agent.js', 'utf8'),
];

/** A task's set-up log, which holds the engine's own words. */
export function setupLogOf({ host, ref }) {
  const socket = socketClient(host.url, bearer(host.token));
  return new Promise((resolve, onError) => {
    const onData = ({ data }) => data.type === 'setup_log' && resolve(data.text);
    socket.api.workspace.watch.subscribe(ref, { onData, onError });
  }).finally(socket.close);
}
