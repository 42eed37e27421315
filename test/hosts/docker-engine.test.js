import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '@/common/id';
import { CALL_TIMEOUT_MS } from '@/host/containers/docker-api';
import { PROCESS_LIMIT } from '@/host/containers/docker-container';
import { openDockerEngine } from '@/host/containers/docker-engine';
import { SERVER_LABEL } from '@/host/containers/engine';
import { JumpingClock } from '../support/clock.js';
import { Scratch } from '../support/scratch.js';
import { baseImage, taskproofImage } from './support/image.js';
import { Podman } from './support/podman.js';
import { startRegistry } from './support/registry.js';

const TOKEN = 'token-of-one-container';
const scratch = new Scratch();
let podman;
let image;

beforeAll(async () => {
  image = await taskproofImage();
  podman = await Podman.start(scratch);
});
afterAll(() => scratch.remove());

function openEngine(options = {}) {
  const serverId = newId('server');
  const clock = new JumpingClock();
  const engine = openDockerEngine({ serverId, clock, env: podman.env, containerNetwork: podman.network, ...options });
  onTestFinished(() => engine.close());
  return { engine, serverId, clock };
}

const newName = () => `test-${newId('').slice(-8)}`;

const specOf = (script, more = {}) => ({
  name: newName(),
  image,
  cpus: null,
  memoryMegabytes: null,
  command: ['sh', '-c', script],
  env: { TASKPROOF_RUNNER_TOKEN: TOKEN },
  volume: null,
  ...more,
});

const start = (engine, spec) => engine.start(spec, new AbortController().signal);
const endOf = async (engine, spec) => (await start(engine, spec)).ended;
const inside = async ({ name }, script) => (await podman.run(['exec', name, 'sh', '-c', script])).stdout;

/** An HTTP server on a socket, where Docker would be. */
async function inPlaceOfDocker(handle) {
  const socket = join(scratch.folder(), 'docker.sock');
  const server = createServer(handle).listen(socket);
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return { server, env: { DOCKER_HOST: `unix://${socket}` } };
}

test('a container has its label, network and limits, and no privileges', async () => {
  const { engine, serverId } = openEngine();
  const spec = specOf('sleep 600', { cpus: 0.5, memoryMegabytes: 300 });
  await start(engine, spec);

  const { Config, NetworkSettings } = await podman.inspect(spec.name);
  expect(Config.Labels[SERVER_LABEL]).toBe(serverId);
  expect(Config.Healthcheck.Test).toEqual(['NONE']);
  expect(Object.keys(NetworkSettings.Networks)).toEqual([podman.network]);
  const status = await inside(spec, 'cat /proc/1/status');
  expect(status).toMatch(/^Uid:\t1000\t/m);
  expect(status).toMatch(/^CapBnd:\t0+$/m);
  expect(status).toMatch(/^NoNewPrivs:\t1$/m);

  // Each limit's file in version 2 of cgroups, else in version 1.
  const limit = async (...files) =>
    Number.parseInt(await inside(spec, `cd /sys/fs/cgroup; cat ${files.join(' || cat ')}`), 10);
  expect(await limit('memory.max', 'memory/memory.limit_in_bytes')).toBe(300 * 2 ** 20);
  expect(await limit('cpu.max', 'cpu/cpu.cfs_quota_us')).toBe(50_000);
  expect(await limit('pids.max', 'pids/pids.max')).toBe(PROCESS_LIMIT);
});

test('a volume is writable and outlives its container, and without one the files go', async () => {
  const { engine } = openEngine();
  const volume = newName();
  const twice = async (more) => {
    const details = [];
    for (const word of ['first', 'second']) {
      const spec = specOf(`echo ${word} >> /work/notes; cat /work/notes`, more);
      details.push((await endOf(engine, spec)).detail);
      await engine.remove(spec.name);
    }
    return details[1];
  };
  expect(await twice({ volume })).toBe('It exited with code 0.\nfirst\nsecond');
  expect(await twice({})).toBe('It exited with code 0.\nsecond');

  expect(await engine.listVolumes()).toEqual([volume]);
  await engine.removeVolume(volume);
  await engine.removeVolume(volume);
  expect(await podman.volumes()).not.toContain(volume);
});

test('a server neither sees, uses nor removes what is another’s', async () => {
  const [owner, other] = [openEngine().engine, openEngine().engine];
  const spec = specOf('sleep 600', { volume: newName() });
  await start(owner, spec);

  expect([await other.list(), await other.listVolumes()]).toEqual([[], []]);
  await expect(start(other, specOf('true', { volume: spec.volume }))).rejects.toThrow('not made by this server');
  await other.remove(spec.name);
  expect(await owner.list()).toEqual([spec.name]);
  await owner.remove(spec.name);
  await other.removeVolume(spec.volume);
  expect(await owner.listVolumes()).toEqual([spec.volume]);
});

test('removal ends a container that ignores SIGTERM, however many ask at once', async () => {
  const { engine } = openEngine();
  const spec = specOf('trap "" TERM; sleep 600');
  const { ended } = await start(engine, spec);
  expect((await podman.inspect(spec.name)).Config.StopTimeout).toBe(0);

  await Promise.all([1, 2, 3].map(() => engine.remove(spec.name)));
  expect(await podman.containers()).not.toContain(spec.name);
  expect((await ended).reason).toBe('container_failed');
  await engine.remove(spec.name);
});

test('a container that exits gives its code and the end of its output, without its token', async () => {
  const spec = specOf('seq 1000; echo "refused $TASKPROOF_RUNNER_TOKEN"; exit 3');
  const { reason, detail } = await endOf(openEngine().engine, spec);
  expect(reason).toBe('container_failed');
  expect(detail).toMatch(/^It exited with code 3\.\n9\d\d\n[\d\n]*1000\nrefused \*\*\*$/);
});

test('a container that runs out of memory is evicted', async () => {
  const spec = specOf('exec node -e "for (const kept = []; ; ) kept.push(Buffer.alloc(2 ** 24, 1))"', {
    memoryMegabytes: 256,
  });
  expect(await endOf(openEngine().engine, spec)).toMatchObject({
    reason: 'container_evicted',
    detail: expect.stringContaining('its limit of 256 MB'),
  });
});

test('an image without taskproof, or a network that is not there, is named and leaves no container', async () => {
  const { engine } = openEngine();
  const plain = await baseImage();
  await expect(start(engine, specOf('', { image: plain, command: ['taskproof', 'runner'] }))).rejects.toMatchObject({
    reason: 'container_failed',
    detail: `The image ${plain} has no "taskproof" on its PATH. Build it FROM Taskproof’s image.`,
  });
  expect(await engine.list()).toEqual([]);

  const astray = openEngine({ containerNetwork: 'no-such-network' }).engine;
  await expect(start(astray, specOf('true'))).rejects.toMatchObject({
    reason: 'container_failed',
    detail: expect.stringContaining('no-such-network'),
  });
  expect(await astray.list()).toEqual([]);
});

test('a missing image is pulled once, and named if its registry lacks it', async () => {
  const { engine } = openEngine();
  const registry = await startRegistry(scratch);
  const spec = () => specOf('', { image: `${registry.host}/team/tools:1`, command: ['/init', '--version'] });

  await expect(start(engine, { ...spec(), volume: newName() })).rejects.toMatchObject({
    reason: 'image_missing',
    detail: expect.stringMatching(/team\/tools:1: .*manifest unknown/s),
  });
  expect([await engine.list(), await engine.listVolumes()]).toEqual([[], []]);

  await registry.publish('team/tools', '1');
  expect((await endOf(engine, spec())).detail).toContain('catatonit');
  const requests = registry.requests.length;
  expect((await endOf(engine, spec())).detail).toContain('catatonit');
  expect(registry.requests).toHaveLength(requests);
});

test('a start that is called off during its pull makes nothing', async () => {
  const { engine } = openEngine();
  const registry = await startRegistry(scratch);
  const stop = new AbortController();
  registry.onRequest = () => stop.abort(new Error('No longer wanted'));
  await registry.publish('team/other', '1');
  const starting = engine.start(specOf('', { image: `${registry.host}/team/other:1` }), stop.signal);
  await expect(starting).rejects.toThrow('No longer wanted');
  expect(await engine.list()).toEqual([]);
});

test('while the API is away every call says so, and afterwards what ended meanwhile is told', async () => {
  const { engine } = openEngine();
  const [killed, spared] = [specOf('sleep 600'), specOf('sleep 600')];
  const ends = [];
  for (const spec of [killed, spared]) (await start(engine, spec)).ended.then(({ detail }) => ends.push(detail));

  await podman.stopApi();
  const calls = [
    () => start(engine, specOf('true')),
    () => engine.list(),
    () => engine.remove(killed.name),
    () => engine.listVolumes(),
    () => engine.removeVolume('any'),
  ];
  for (const call of calls)
    await expect(call()).rejects.toMatchObject({
      reason: 'engine_away',
      detail: expect.stringContaining(podman.socket),
    });
  await podman.run(['kill', killed.name]);
  await podman.startApi();

  await expect.poll(() => ends).toEqual(['It exited with code 137.']);
  await podman.run(['rm', '--force', spared.name]);
  await expect.poll(() => ends).toHaveLength(2);
});

test.each([
  ['never answers', () => {}],
  ['stops in the middle of its answer', (_, response) => response.write('[')],
])('a call to an engine that %s is given up', async (_, handle) => {
  const { server, env } = await inPlaceOfDocker(handle);
  const { engine, clock } = openEngine({ env });
  const listing = engine.list();
  const [request] = await once(server, 'request');
  const hungUp = new Promise((resolve) => request.socket.on('close', resolve));
  clock.jump(CALL_TIMEOUT_MS);
  await expect(listing).rejects.toMatchObject({ reason: 'engine_away', detail: expect.stringContaining('30 seconds') });
  await hungUp;
});

test('a full disk is named, and the token is in no address and no error', async () => {
  const addresses = [];
  const { env } = await inPlaceOfDocker((request, response) => {
    addresses.push(request.url);
    const message = `writing TASKPROOF_RUNNER_TOKEN=${TOKEN}: no space left on device`;
    response.writeHead(request.method === 'GET' ? 200 : 500).end(JSON.stringify({ message }));
  });
  const spec = specOf('true');
  await expect(start(openEngine({ env }).engine, spec)).rejects.toMatchObject({
    reason: 'quota_full',
    detail: 'writing TASKPROOF_RUNNER_TOKEN=***: no space left on device',
  });
  expect(addresses.at(-1)).toBe(`/containers/create?name=${spec.name}`);
});

test('an engine that says that memory ran out is believed, also without a limit', async () => {
  const { env } = await inPlaceOfDocker((request, response) => {
    const container = { Id: 'one', State: { Running: false, OOMKilled: true, ExitCode: 137 } };
    response.end(JSON.stringify(request.url.startsWith('/containers/json') ? [] : container));
  });
  expect(await endOf(openEngine({ env }).engine, specOf('true'))).toMatchObject({
    reason: 'container_evicted',
    detail: 'It needed more memory than the machine had.',
  });
});
