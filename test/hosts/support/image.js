import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { waitForLock } from 'fs-native-extensions';
import which from 'which';
import { configurePodman, IMAGE_STORE } from './podman.js';

const digestOf = (...parts) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);

const podman = (args, options) => execa('podman', args, { env: configurePodman(IMAGE_STORE), ...options });

/** Test files run side by side, and the second should find the first one's image. */
async function makeOnce(image, make) {
  const exists = async () => !(await podman(['image', 'exists', image], { reject: false })).failed;
  if (await exists()) return image;
  const lock = await open(join(IMAGE_STORE, 'build.lock'), 'w');
  try {
    await waitForLock(lock.fd);
    if (!(await exists())) await make();
    return image;
  } finally {
    await lock.close();
  }
}

/** The machine's own sources of Debian's packages, which may be a mirror. */
const debianSources = () => ['/etc/apt/sources.list.d/debian.sources', '/etc/apt/sources.list'].find(existsSync);

/**
 * Stands in for the official Node image, so that no test pulls one: a minimal Debian, this Node and its npm, and the
 * user `node`. It has no `taskproof`.
 */
export function baseImage() {
  const npmFolder = dirname(dirname(realpathSync(which.sync('npm'))));
  const hooks = [
    'chroot "$1" useradd --uid 1000 --create-home node',
    `cp '${process.execPath}' "$1/usr/local/bin/node"`,
    `mkdir -p "$1/usr/local/lib/node_modules" && cp -r '${npmFolder}' "$1/usr/local/lib/node_modules/npm"`,
    'for name in npm npx; do ln -s "../lib/node_modules/npm/bin/$name-cli.js" "$1/usr/local/bin/$name"; done',
  ];
  const image = `localhost/taskproof-base:${digestOf(process.version, ...hooks)}`;
  return makeOnce(image, async () => {
    const archive = join(IMAGE_STORE, 'base.tar');
    const options = ['--variant=apt', ...hooks.map((hook) => `--customize-hook=${hook}`)];
    await execa('mmdebstrap', [...options, '', archive, debianSources()]);
    const path = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
    await podman(['import', `--change=ENV PATH=${path}`, archive, image]);
    await rm(archive);
  });
}

/** This machine's registry settings, which stay out of the image. */
function buildSecrets() {
  const files = {
    npmrc: process.env.npm_config_userconfig ?? join(homedir(), '.npmrc'),
    ca: process.env.NODE_EXTRA_CA_CERTS,
  };
  return Object.entries(files)
    .filter(([, path]) => path && existsSync(path))
    .map(([id, path]) => `--secret=id=${id},src=${path}`);
}

function contentsOf(path) {
  if (!statSync(path).isDirectory()) return [path, readFileSync(path)];
  return readdirSync(path).flatMap((name) => contentsOf(join(path, name)));
}

// Only the `docker` format has a health check.
const BUILD = ['build', '--pull=never', '--layers', '--format=docker', '--network=host'];

/** Each build of the program would otherwise stay for good. A recent one may still be in use. */
async function removeOldBuilds(repository) {
  const filters = [`--filter=reference=${repository}`, '--filter=until=12h'];
  const { stdout: ids } = await podman(['images', '--quiet', ...filters], { lines: true });
  if (ids.length > 0) await podman(['rmi', ...ids]);
}

/**
 * Builds our Dockerfile with the present dist/, unless that was done before, and returns the image's name. `agents` are
 * npm packages. With `program: 'source'`, the image builds the program itself, as it does for a fresh clone.
 */
export async function taskproofImage({ agents = [], program = 'prebuilt' } = {}) {
  const buildArguments = { BASE_IMAGE: await baseImage(), PROGRAM: program, AGENTS: agents.join(' ') };
  const inputs = ['Dockerfile', 'deploy/taskproof.sh', 'package.json', 'package-lock.json', 'drizzle', 'dist'];
  const repository = `localhost/taskproof-${digestOf(JSON.stringify(buildArguments))}`;
  const image = `${repository}:${digestOf(...inputs.flatMap(contentsOf))}`;
  return makeOnce(image, async () => {
    const flags = Object.entries(buildArguments).map(([name, value]) => `--build-arg=${name}=${value}`);
    await podman([...BUILD, ...buildSecrets(), ...flags, `--tag=${image}`, '.']);
    await removeOldBuilds(repository);
  });
}

export async function postgresImage() {
  const base = await baseImage();
  const folder = 'test/hosts/support/postgres-image';
  const image = `localhost/postgres-stand-in:${digestOf(base, ...contentsOf(folder))}`;
  return makeOnce(image, () => podman([...BUILD, `--build-arg=BASE_IMAGE=${base}`, `--tag=${image}`, folder]));
}
