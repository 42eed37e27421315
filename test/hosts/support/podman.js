import { randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { execa } from 'execa';
import { vi } from 'vitest';

/** Holds the images between runs. Every test's podman reads them from here, and keeps all else to itself. */
export const IMAGE_STORE = resolve('.cache/podman');

/** Writes the settings of a podman that shares nothing with the machine's, and returns the environment that selects them. */
export function configurePodman(folder, { storage = join(folder, 'storage'), imageStores = [] } = {}) {
  const files = {
    // The limits are below the machine's, which a container may not raise. Locks in files are not shared through /dev/shm.
    CONTAINERS_CONF: `
      [containers]
      default_ulimits = ["nofile=4096:4096", "nproc=8192:8192"]
      log_driver = "k8s-file"
      [engine]
      runtime = "runc"
      cgroup_manager = "cgroupfs"
      events_logger = "file"
      lock_type = "file"
      tmp_dir = "${folder}/tmp"
      compat_api_enforce_docker_hub = false
      [network]
      network_backend = "netavark"
      network_config_dir = "${folder}/networks"`,
    CONTAINERS_STORAGE_CONF: `
      [storage]
      driver = "overlay"
      graphroot = "${storage}"
      runroot = "${folder}/run"
      [storage.options]
      additionalimagestores = ${JSON.stringify(imageStores)}
      [storage.options.overlay]
      skip_mount_home = "true"`,
    // A name without a registry, or a local image's, is looked up nowhere. A test's own registry speaks plain HTTP.
    CONTAINERS_REGISTRIES_CONF: `
      unqualified-search-registries = []
      [[registry]]
      location = "127.0.0.1"
      insecure = true
      [[registry]]
      location = "localhost"
      blocked = true`,
  };
  const env = { PATH: process.env.PATH, HOME: folder };
  mkdirSync(folder, { recursive: true });
  for (const [variable, content] of Object.entries(files)) {
    env[variable] = join(folder, variable.toLowerCase());
    writeFileSync(env[variable], content);
  }
  return env;
}

const ip = (...args) => execa('ip', args);

/** The kernel refuses a second bridge of one name, so no two podmans get the same subnet. */
async function makeBridge() {
  for (;;) {
    const number = randomInt(256);
    const name = `taskproof${number}`;
    const { failed, stderr } = await execa('ip', ['link', 'add', name, 'type', 'bridge'], { reject: false });
    if (!failed) return { name, address: `10.213.${number}.1`, subnet: `10.213.${number}.0/24` };
    if (!stderr.includes('File exists')) throw new Error(`No bridge could be made for the containers: ${stderr}`);
  }
}

/** A real podman with its own socket, containers, volumes and network. All of it goes with `scratch`. */
export class Podman {
  /** A network that leads to this machine, at `hostAddress`, and no further. */
  network = 'taskproof-test';
  launcher = [];

  /** Call it after the images were built: a running podman may not see later ones. */
  static async start(scratch) {
    const podman = new Podman(scratch.folder());
    scratch.cleanups.push(() => podman.remove());
    await podman.makeNetwork();
    await podman.startApi();
    return podman;
  }

  /**
   * The same, in a network namespace of its own, where it can make networks and publish ports without touching the
   * machine's. `forward` reaches those ports, and `network` is not there.
   */
  static async startApart(scratch) {
    const podman = new Podman(scratch.folder());
    const namespace = `taskproof-${randomUUID().slice(0, 8)}`;
    await ip('netns', 'add', namespace);
    scratch.cleanups.push(() => ip('netns', 'delete', namespace));
    await ip('-netns', namespace, 'link', 'set', 'lo', 'up');
    podman.launcher = ['nsenter', `--net=/run/netns/${namespace}`];
    scratch.cleanups.push(() => podman.remove());
    await podman.startApi();
    return podman;
  }

  constructor(folder) {
    this.socket = join(folder, 'podman.sock');
    /** For a program that is to use this podman as its Docker. */
    this.env = { DOCKER_HOST: `unix://${this.socket}` };
    const imageStores = existsSync(join(IMAGE_STORE, 'storage')) ? [join(IMAGE_STORE, 'storage')] : [];
    this.ownEnv = configurePodman(folder, { imageStores });
  }

  /** The `podman` command, with execa's options and result. It works while the API is stopped. */
  run(args, options) {
    return this.runBeside(['podman', ...args], options);
  }

  /** Any command, in this podman's network namespace. */
  runBeside(argv, options = {}) {
    const [program, ...args] = [...this.launcher, ...argv];
    const env = { ...this.ownEnv, ...options.env };
    // When a container runs out of memory, podman's monitor leaves a file in its working folder.
    return execa(program, args, { cwd: this.ownEnv.HOME, ...options, env, extendEnv: false });
  }

  /** Returns an address on this machine's loopback that leads to a port which this podman has published. */
  async forward(scratch, port) {
    const relay = `process.stdin.pipe(net.connect(${port}, '127.0.0.1')).pipe(process.stdout)`;
    const sockets = [];
    const server = createServer((socket) => {
      sockets.push(socket);
      const child = this.runBeside([process.execPath, '--eval', relay], { buffer: false, reject: false });
      pipeline(socket, child.stdin, () => {});
      pipeline(child.stdout, socket, () => child.kill());
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    scratch.cleanups.push(() => {
      server.close();
      for (const socket of sockets) socket.destroy();
    });
    return `http://127.0.0.1:${server.address().port}`;
  }

  async lines(...args) {
    return (await this.run(args, { lines: true })).stdout;
  }

  /** By name, whether they run or not. */
  containers() {
    return this.lines('ps', '--all', '--format={{.Names}}');
  }

  volumes() {
    return this.lines('volume', 'ls', '--quiet');
  }

  async inspect(container) {
    return JSON.parse((await this.run(['container', 'inspect', container])).stdout)[0];
  }

  async makeNetwork() {
    const { name, address, subnet } = await makeBridge();
    this.bridge = name;
    this.hostAddress = address;
    await ip('address', 'add', `${address}/24`, 'dev', name);
    // podman removes a bridge with its last port, and a server listens on this one's address between containers.
    await ip('link', 'add', `${name}a`, 'master', name, 'type', 'veth', 'peer', 'name', `${name}b`);
    // A bridge otherwise takes its hardware address from a port, and changes it under the running containers.
    await ip('link', 'set', name, 'address', '02:00:00:00:00:01', 'up');
    // `podman network create` cannot name the bridge, and refuses a subnet that is in use.
    const definition = {
      name: this.network,
      id: '1'.repeat(64),
      driver: 'bridge',
      network_interface: name,
      subnets: [{ subnet, gateway: address }],
      internal: true,
      ipam_options: { driver: 'host-local' },
    };
    const folder = join(this.ownEnv.HOME, 'networks');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${this.network}.json`), JSON.stringify(definition));
  }

  async startApi() {
    this.service = this.run(['system', 'service', '--time=0', this.env.DOCKER_HOST], {
      reject: false,
      stdio: 'ignore',
    });
    const ping = () => this.run(['--url', this.env.DOCKER_HOST, 'version']);
    await vi.waitFor(ping, { timeout: 60_000, interval: 100 });
  }

  /** Its containers go on running. */
  async stopApi() {
    this.service?.kill('SIGKILL');
    await this.service;
    await rm(this.socket, { force: true });
  }

  async remove() {
    await this.stopApi();
    try {
      await this.run(['pod', 'rm', '--all', '--force', '--time=0']);
      await this.run(['rm', '--all', '--force', '--time=0']);
    } finally {
      if (this.bridge) await Promise.all([ip('link', 'delete', `${this.bridge}a`), ip('link', 'delete', this.bridge)]);
    }
  }
}
