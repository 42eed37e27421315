import picomatch from 'picomatch';
import { parse as parseYaml } from 'yaml';
import { z } from 'zod';
import type { Folder } from './folder';
import { checkIn, type Project } from './project';

export type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun';

const LOCK_FILES: Record<Manager, string[]> = {
  pnpm: ['pnpm-lock.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json', 'npm-shrinkwrap.json'],
};
const MANAGERS = Object.keys(LOCK_FILES) as Manager[];

const INSTALL: Record<Manager, { locked: string; unlocked: string }> = {
  npm: { locked: 'npm ci', unlocked: 'npm install --no-package-lock' },
  pnpm: { locked: 'pnpm install --frozen-lockfile', unlocked: 'pnpm install --no-lockfile' },
  yarn: { locked: 'yarn install --frozen-lockfile', unlocked: 'yarn install --no-lockfile' },
  bun: { locked: 'bun install --frozen-lockfile', unlocked: 'bun install --no-save' },
};

/** It comes after the install, which empties node_modules, and finds those of a workspace's members too. */
const HIDE_NODE_MODULES = `find . -name node_modules -prune -exec sh -c 'echo "*" > "$0/.gitignore"' {} \\;`;
const HIDE_YARN_STATE = `mkdir -p .yarn && printf '%s\\n' .gitignore install-state.gz cache unplugged > .yarn/.gitignore`;

const TEST_SCRIPTS = ['test', 'test:unit', 'test:ci', 'tests'];
/** What `npm init` writes, and what people put in its place. */
const PLACEHOLDER = /^\s*(echo\b[^&|;]*((&&|;)\s*exit \d+)?|exit \d+)?\s*$/;

const globs = z.array(z.string());
const manifestSchema = z.object({
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
  packageManager: z.string().catch(''),
  workspaces: z.union([globs, z.object({ packages: globs }).transform(({ packages }) => packages)]).catch([]),
});
export type Manifest = z.infer<typeof manifestSchema>;

function parseManifest(text: string) {
  const parsed = manifestSchema.safeParse(JSON.parse(text));
  if (!parsed.success) throw new Error('It must hold a JSON object.');
  return parsed.data;
}

export const readManifest = (folder: Folder) => folder.parse('package.json', parseManifest);

export function managerOf(folder: Folder, { packageManager }: Manifest): Manager {
  const named = MANAGERS.find((manager) => packageManager.startsWith(`${manager}@`));
  const locked = MANAGERS.find((manager) => folder.has(...LOCK_FILES[manager]));
  return named ?? locked ?? (folder.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm');
}

export const hasScript = ({ scripts }: Manifest, name: string) => !PLACEHOLDER.test(scripts[name] ?? '');

/** `bun test` is Bun's own runner, and not the script. */
export const scriptArgv = (manager: Manager, name: string) =>
  name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name];

function testArgv(folder: Folder, manifest: Manifest, manager: Manager) {
  const script = TEST_SCRIPTS.find((name) => hasScript(manifest, name));
  if (script) return scriptArgv(manager, script);
  return manager === 'bun' && folder.matching(/[._](test|spec)\.[jt]sx?$/).length > 0 ? ['bun', 'test'] : null;
}

async function isYarnBerry(folder: Folder, { packageManager }: Manifest) {
  if (packageManager.startsWith('yarn@')) return !packageManager.startsWith('yarn@1.');
  return folder.has('.yarnrc.yml') || /^__metadata:/m.test(await folder.text('yarn.lock'));
}

/** `settings` are variables that its checks need too. */
async function installWithBerry(folder: Folder) {
  const usesPlugAndPlay = !/^nodeLinker:\s*["']?(node-modules|pnpm)/m.test(await folder.text('.yarnrc.yml'));
  const writesLoader = usesPlugAndPlay && !folder.has('.pnp.cjs', '.pnp.js');
  // The loader lies at the top, where only the repository's own .gitignore can hide it.
  const isRelinked = writesLoader && !(await folder.ignores('.pnp.cjs'));
  const settings = isRelinked ? ['YARN_NODE_LINKER=node-modules'] : [];
  // Otherwise the loader would point into a cache in the home folder, which each sandbox has of its own.
  const keepsCacheInside = writesLoader && !isRelinked;
  const install = [...settings, ...(keepsCacheInside ? ['YARN_ENABLE_GLOBAL_CACHE=false'] : []), 'yarn install'];
  const isStateHidden =
    (await folder.ignores('.yarn/install-state.gz')) && (!keepsCacheInside || (await folder.ignores('.yarn/cache')));
  // Yarn runs no script without a lock file. Where none is committed, this fails and says so, instead of making one.
  const line = [...install, '--immutable'].join(' ');
  return {
    setUp: [...(isStateHidden ? [] : [HIDE_YARN_STATE]), line],
    settings,
    makesNodeModules: !usesPlugAndPlay || isRelinked,
  };
}

async function install(folder: Folder, manifest: Manifest, manager: Manager) {
  if (manager === 'yarn' && (await isYarnBerry(folder, manifest))) return installWithBerry(folder);
  const line = INSTALL[manager][folder.has(...LOCK_FILES[manager]) ? 'locked' : 'unlocked'];
  return { setUp: [line], settings: [], makesNodeModules: true };
}

async function membersOf(folder: Folder, manifest: Manifest, packages: Folder[]) {
  const ofPnpm = await folder.parse('pnpm-workspace.yaml', (text) => globs.catch([]).parse(parseYaml(text)?.packages));
  const patterns = [...manifest.workspaces, ...(ofPnpm ?? [])].map((glob) => glob.replace(/\/$/, ''));
  const included = patterns.filter((glob) => glob !== '' && !glob.startsWith('!'));
  const ignore = patterns.flatMap((glob) => /^!(.+)/.exec(glob)?.[1] ?? []);
  return packages.filter(
    (other) => folder.holds(other) && picomatch.isMatch(folder.pathTo(other), included, { ignore }),
  );
}

async function describePackage(folder: Folder, manifest: Manifest, members: Folder[]): Promise<Project> {
  const manager = managerOf(folder, manifest);
  const { setUp, settings, makesNodeModules } = await install(folder, manifest, manager);
  const checksOf = (place: Folder, its: Manifest | null) => {
    const argv = its && testArgv(place, its, manager);
    return argv ? [checkIn(place, argv.join(' '), settings.length > 0 ? ['env', ...settings, ...argv] : argv)] : [];
  };
  // A workspace's own test script is taken to run those of its members.
  const checks = checksOf(folder, manifest);
  for (const member of checks.length > 0 ? [] : members) checks.push(...checksOf(member, await readManifest(member)));

  const ignored = await Promise.all([folder, ...members].map((place) => place.ignores('node_modules')));
  const isHidden = !makesNodeModules || ignored.every(Boolean);
  return { ecosystem: 'node', tool: manager, folder, setUp: isHidden ? setUp : [...setUp, HIDE_NODE_MODULES], checks };
}

export async function detectNode(top: Folder) {
  const packages = top.foldersWith(/^package\.json$/);
  const projects: Project[] = [];
  const covered = new Set<Folder>();
  for (const folder of packages) {
    const manifest = covered.has(folder) ? null : await readManifest(folder);
    if (!manifest) continue;
    const members = await membersOf(folder, manifest, packages);
    for (const member of members) covered.add(member);
    projects.push(await describePackage(folder, manifest, members));
  }
  return projects;
}
