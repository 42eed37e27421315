import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isWithin } from '@/domain/paths';

/** `path` is where it appears inside. `source` is a path of the server; for a link, where the link leads. */
export type Mount = { kind: 'read' | 'write' | 'link'; path: string; source: string } | { kind: 'hide'; path: string };

export const read = (source: string, path = source): Mount => ({ kind: 'read', path, source });
export const write = (source: string, path = source): Mount => ({ kind: 'write', path, source });

/** Those of the paths that exist, read-only. */
export const readIfThere = (paths: string[]) => paths.filter((path) => existsSync(path)).map((path) => read(path));

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store'];

/** Not all of /etc: a server that runs as root would lend its sandboxes the right to read its keys and passwords. */
const SYSTEM_SETTINGS =
  /^(alternatives|bash\.bashrc|ca-certificates|chromium.*|debian_version|fonts|gitconfig|inputrc|java.*|ld\.so\..*|localtime|maven|mime\.types|npmrc|os-release|perl|php|pip\.conf|profile|protocols|python[\d.]*|services|terminfo|timezone)$/;
const CERTIFICATES = [
  '/etc/ssl/certs',
  '/etc/ssl/cert.pem',
  '/etc/ssl/openssl.cnf',
  '/etc/pki/ca-trust',
  '/etc/pki/tls/certs',
  '/etc/pki/tls/cert.pem',
  '/etc/crypto-policies',
];

const isPublic = (path: string) => ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o004) !== 0;

export function systemMounts(): Mount[] {
  const folders = SYSTEM_FOLDERS.filter((path) => existsSync(path)).map(
    (path): Mount =>
      lstatSync(path).isSymbolicLink() ? { kind: 'link', path, source: readlinkSync(path) } : read(path),
  );
  const settings = readdirSync('/etc')
    .filter((name) => SYSTEM_SETTINGS.test(name))
    .map((name) => join('/etc', name));
  return [...folders, ...[...settings, ...CERTIFICATES].filter(isPublic).map((path) => read(path))];
}

/**
 * Puts mounts in the order in which they must be made, outer ones first. A `hidden` folder that lies inside a read-only
 * mount is covered with an empty one, and a mount that another already provides is dropped.
 */
export function arrangeMounts(wanted: Mount[], hidden: string[]) {
  const covers = wanted.flatMap((mount) => {
    if (mount.kind !== 'read') return [];
    const real = realpathSync(mount.source);
    return hidden
      .filter((folder) => folder !== real && isWithin(real, folder))
      .map((folder): Mount => ({ kind: 'hide', path: join(mount.path, relative(real, folder)) }));
  });
  const arranged: Mount[] = [];
  // The sort is stable, so a cover comes before a mount of the same path.
  for (const mount of [...covers, ...wanted].sort((a, b) => a.path.length - b.path.length)) {
    const outer = arranged.findLast(({ path }) => isWithin(path, mount.path));
    if (!outer || isNeededWithin(outer, mount)) arranged.push(mount);
  }
  return arranged;
}

function isNeededWithin(outer: Mount, mount: Mount) {
  if (outer.kind === 'hide') return mount.kind !== 'hide';
  // A sandboxed program could swap a part of such a path for a link, which the next sandbox would then mount.
  if (outer.kind === 'write') return false;
  return mount.kind === 'write' || mount.kind === 'hide';
}

export const isMounted = (mounts: Mount[], path: string) => {
  const outer = mounts.findLast((mount) => isWithin(mount.path, path));
  return outer !== undefined && outer.kind !== 'hide';
};
