import { posix } from 'node:path';
import { type CommittedTree, Folder } from './folder';
import { type Manager, type Manifest, managerOf, readManifest, scriptArgv } from './node';
import { changeInto } from './project';

const SCRIPTS = ['dev', 'start', 'serve', 'develop'];

const HOST_AND_PORT = '--host 127.0.0.1 --port $PORT';

/** Dev servers that do not read PORT, or that would listen on the network, with the flags that put that right. */
const DEV_SERVERS: { command: RegExp; flags: string }[] = [
  { command: /^vite( dev| serve)?( -|$)/, flags: `${HOST_AND_PORT} --strictPort` },
  { command: /^(react-router dev|remix vite:dev)\b/, flags: `${HOST_AND_PORT} --strictPort` },
  { command: /^next( dev)?( -|$)/, flags: '--hostname 127.0.0.1 --port $PORT' },
  { command: /^(astro dev|nux[ti] dev|ng serve|vue-cli-service serve|gatsby develop)\b/, flags: HOST_AND_PORT },
  { command: /^(webpack serve|webpack-dev-server|docusaurus start|rsbuild dev)\b/, flags: HOST_AND_PORT },
  { command: /^parcel(?! (build|watch)\b)( |$)/, flags: HOST_AND_PORT },
];

const RUN_BINARY: Record<Manager, string> = { npm: 'npx --no --', pnpm: 'pnpm exec', yarn: 'yarn run', bun: 'bun run' };

/** What a script runs last, without the variables that it sets. Flags that are added to the script reach only that. */
const lastCommandOf = (script: string) =>
  (script.split(/&&|;/).at(-1) ?? '').trim().replace(/^(cross-env +)?(\w+=("[^"]*"|'[^']*'|\S*) +)*/, '');

async function readsPort(folder: Folder, script: string) {
  if (/\bPORT=\d/.test(script)) return false;
  if (/\$\{?PORT\b|\b(react-scripts|craco) start\b/.test(script)) return true;
  const named = script.split(/\s+/).map((word) => posix.normalize(word));
  const sources = await Promise.all(named.filter((word) => folder.has(word)).map((file) => folder.text(file)));
  return sources.some((source) => /\benv(\.|\[["'])PORT\b/.test(source));
}

async function suggestForPackage(folder: Folder, { scripts }: Manifest, manager: Manager) {
  for (const name of SCRIPTS) {
    const script = scripts[name] ?? '';
    const run = scriptArgv(manager, name).join(' ');
    const last = lastCommandOf(script);
    const server = /[&|]/.test(last) ? undefined : DEV_SERVERS.find(({ command }) => command.test(last));
    if (server) return `${run}${manager === 'npm' ? ' --' : ''} ${server.flags}`;
    if (await readsPort(folder, script)) return run;
  }
  const isViteApp = folder.has('index.html') && folder.matching(/^vite\.config\.\w+$/).length > 0;
  return isViteApp ? `${RUN_BINARY[manager]} vite ${HOST_AND_PORT} --strictPort` : null;
}

const inFolder = (folder: Folder, line: string) => (folder.path ? `${changeInto(folder)} && ${line}` : line);

async function suggestForNode(top: Folder) {
  const topManifest = await readManifest(top);
  for (const folder of top.foldersWith(/^package\.json$/)) {
    const manifest = await readManifest(folder);
    if (!manifest) continue;
    // A member of a workspace has no lock file of its own.
    const own = managerOf(folder, manifest);
    const manager = own === 'npm' && topManifest ? managerOf(top, topManifest) : own;
    const line = await suggestForPackage(folder, manifest, manager);
    if (line) return inFolder(folder, line);
  }
  return null;
}

/** A command that serves the commit's web app on PORT, or null if none is known to. It runs nothing. */
export async function suggestPreviewCommand(tree: CommittedTree) {
  const top = new Folder(tree);
  if (top.has('bin/rails')) return 'bin/rails server --binding 127.0.0.1 --port $PORT';
  const [django] = top.foldersWith(/^manage\.py$/);
  if (django) return inFolder(django, 'PATH="$PWD/.venv/bin:$PATH" python3 manage.py runserver 127.0.0.1:$PORT');
  const isStaticSite = top.has('index.html') && !top.has('package.json');
  return isStaticSite ? 'python3 -m http.server --bind 127.0.0.1 $PORT' : suggestForNode(top);
}
