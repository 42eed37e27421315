// What a sandbox must be able to read for the server's programs to run in it.
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '@/common/environment';
import { installation } from '@/common/installation';
import { type Mount, read, readIfThere } from './mounts';

/** What lies beside a toolchain's `bin`. Not the whole parent: ~/.cargo and ~/.local hold credentials too. */
const BESIDE_BIN = ['lib', 'lib64', 'libexec', 'include', 'conf', 'pyvenv.cfg'];

/** Variables that name installed programs or certificates, as opposed to caches and settings. */
const INSTALLED_AT = [
  'ANDROID_HOME',
  'ANDROID_SDK_ROOT',
  'ASDF_DATA_DIR',
  'ASDF_DIR',
  'DOTNET_ROOT',
  'FLUTTER_ROOT',
  'GEM_HOME',
  'GOROOT',
  'GRADLE_HOME',
  'HOMEBREW_PREFIX',
  'JAVA_HOME',
  'M2_HOME',
  'MAVEN_HOME',
  'MISE_DATA_DIR',
  'PYENV_ROOT',
  'RBENV_ROOT',
  'RUSTUP_HOME',
  'VOLTA_HOME',
  'GIT_SSL_CAINFO',
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_DIR',
  'SSL_CERT_FILE',
];

function foldersOf(pathEntry: string, home: string) {
  const parent = dirname(pathEntry);
  if (parent === home || parent === '/') return [pathEntry];
  // The shims of pyenv, rbenv, asdf and mise start programs from anywhere in their parent.
  if (basename(pathEntry) === 'shims') return [parent];
  return basename(pathEntry) === 'bin' ? [pathEntry, ...BESIDE_BIN.map((name) => join(parent, name))] : [pathEntry];
}

/** rustup looks for its toolchains under HOME, which is another folder in a sandbox. */
export function rustupHome(env: Environment, home: string) {
  const usual = join(home, '.rustup');
  return env.RUSTUP_HOME ?? (existsSync(usual) ? usual : undefined);
}

/** From the server's own variables. */
export function toolchainFolders(env: Environment, home: string) {
  const onPath = [dirname(process.execPath), ...(env.PATH ?? '').split(delimiter)]
    .filter((entry) => isAbsolute(entry))
    .flatMap((entry) => foldersOf(resolve(entry), home));
  const named = [...INSTALLED_AT.map((name) => env[name]), rustupHome(env, home)];
  return [...onPath, ...named.flatMap((path) => (path && isAbsolute(path) ? resolve(path) : []))];
}

/** A program in a package needs the packages beside it too. */
function packagesAround(file: string) {
  const end = file.indexOf('/node_modules/');
  return end < 0 ? file : file.slice(0, end + '/node_modules'.length);
}

/** Taskproof's own scripts, which every sandbox runs, without the sources or history of a checkout that holds them. */
export function installationMounts() {
  const { root } = installation;
  return readIfThere([join(root, 'dist'), join(root, 'package.json'), packagesAround(`${root}/node_modules/`)]);
}

/** The program that an owner named for an agent, and the files that its command line names. */
export function programMounts(argv: string[]): Mount[] {
  const files = argv.filter((word) => isAbsolute(word) && existsSync(word) && statSync(word).isFile());
  return files.flatMap((file): Mount[] => {
    const real = realpathSync(file);
    const isLinkOutsidePackages = packagesAround(file) === file && lstatSync(file).isSymbolicLink();
    // A script finds its imports from where it really lies.
    const named: Mount = isLinkOutsidePackages
      ? { kind: 'link', path: file, source: real }
      : read(packagesAround(file));
    return [named, read(packagesAround(real))];
  });
}
