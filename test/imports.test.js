// The directions of docs/architecture.md. Biome finds cycles between files; this finds them between folders.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const INFRASTRUCTURE = ['db', 'live', 'acp'];
const WIRING = ['main', 'services', 'recovery'];
const BROWSER = ['app', 'ui', 'store', 'service-worker'];
const MAY_IMPORT = {
  app: ['ui', 'store', 'domain'],
  ui: ['store', 'domain'],
  store: ['domain'],
  'service-worker': ['ui', 'domain'],
  cli: ['wiring', 'concept', 'infrastructure', 'host', 'common', 'domain'],
  wiring: ['api', 'concept', 'infrastructure', 'host', 'common', 'domain'],
  api: ['concept', 'infrastructure', 'common', 'domain'],
  concept: ['infrastructure', 'common', 'domain'],
  infrastructure: ['common', 'domain'],
  host: ['common', 'domain'],
  common: ['domain'],
  domain: [],
};

/** A folder of server/ is a concept unless it is named above, so a new one needs no entry. */
function layerOf(path) {
  const [top, folder, ...rest] = path.replace(/\.tsx?$/, '').split('/');
  if (top !== 'server') return { layer: top, folder: top };
  if (WIRING.includes(folder)) return { layer: 'wiring', folder };
  if (folder === 'api') return { layer: 'api', folder };
  return { layer: rest.length === 0 || INFRASTRUCTURE.includes(folder) ? 'infrastructure' : 'concept', folder };
}

const STATEMENT = /^(?:import|export)( type)?\s(?:[^;'=]*?\sfrom\s)?'([^']+)'|\bimport\('([^']+)'\)/gm;

const imports = readdirSync('src', { recursive: true })
  .filter((file) => /(?<!\.test)\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(join('src', file), 'utf8').matchAll(STATEMENT)].map(([, type, named, loaded]) => {
      const name = named ?? loaded;
      const path = name.startsWith('.')
        ? relative('src', join('src', dirname(file), name))
        : name.match(/^@\/(.*)/)?.[1];
      return { file, name, path, isType: Boolean(type), from: layerOf(file), to: path && layerOf(path) };
    }),
  );
const own = imports.filter(({ path }) => path);
const describe = ({ file, name }) => `${file} imports ${name}`;

test('imports point one way, and across the wire only types do', () => {
  const isAllowed = ({ file, from, to, path, isType }) =>
    from.layer === to.layer ||
    MAY_IMPORT[from.layer]?.includes(to.layer) ||
    (isType && path.startsWith('server/') && [...BROWSER, 'cli'].includes(from.layer)) ||
    // The server knows a host only as its interface.
    (isType && path === 'host/host' && file.startsWith('server/')) ||
    // An entry point is handed the services, and so names their type.
    (isType && from.layer === 'api' && to.layer === 'wiring');
  expect(own.length).toBeGreaterThan(1000);
  expect(own.filter((found) => !isAllowed(found)).map(describe)).toEqual([]);
});

/** The server's own files, none of which is a workspace's: its data, its pages, agents' installs, and clients' logs. */
const MAY_USE_THE_MACHINE = [
  'server/agents/agent-setup.ts',
  'server/agents/programs.ts',
  'server/backup/',
  'server/data-folder.ts',
  'server/db/',
  'server/observed/importer.ts',
  'server/runs/delivery-files.ts',
  'server/usage/logs/',
  'server/workflow-files/kandev/tables.ts',
];

test('the server reaches files and processes only through the host', () => {
  const machine = /^(node:(fs|child_process)|execa|which|@lydell\/node-pty|@parcel\/watcher)/;
  const isAllowed = ({ file }) => MAY_USE_THE_MACHINE.some((allowed) => file.startsWith(allowed));
  // The demo agent is a program of its own, which the host starts.
  const isServer = (file) => file.startsWith('server/') && !/^server\/demo\/demo-(agent|stage)/.test(file);
  const uses = imports.filter(({ file, name }) => isServer(file) && machine.test(name));
  expect(uses.filter((found) => !isAllowed(found)).map(describe)).toEqual([]);
  expect(uses.filter(({ name }) => !/^(node:fs|which)/.test(name)).map(describe)).toEqual([]);
});

test('the host knows no database', () => {
  const database = /^(drizzle-orm|postgres|@electric-sql)/;
  const uses = imports.filter(({ from, name }) => ['host', 'common'].includes(from.layer) && database.test(name));
  expect(uses.map(describe)).toEqual([]);
});

test('concepts form no cycle', () => {
  const edges = own.filter(({ from, to }) => from.layer === 'concept' && to.layer === 'concept');
  const cleared = new Set();
  function cycleFrom(folder, trail) {
    const start = trail.findIndex(({ from }) => from.folder === folder);
    if (start >= 0) return trail.slice(start).map(describe);
    if (cleared.has(folder)) return null;
    for (const edge of edges.filter(({ from, to }) => from.folder === folder && to.folder !== folder)) {
      const cycle = cycleFrom(edge.to.folder, [...trail, edge]);
      if (cycle) return cycle;
    }
    cleared.add(folder);
    return null;
  }
  expect(edges.map(({ from }) => cycleFrom(from.folder, [])).find(Boolean)).toBeUndefined();
});

test('nothing that the browser loads brings zod with it', () => {
  const loaded = new Set();
  const reached = imports.filter(({ from, isType }) => BROWSER.includes(from.layer) && !isType);
  for (const { path } of reached) {
    if (!path?.startsWith('domain/') || loaded.has(path)) continue;
    loaded.add(path);
    reached.push(...imports.filter(({ file, isType }) => file === `${path}.ts` && !isType));
  }
  expect(reached.filter(({ name }) => name === 'zod').map(describe)).toEqual([]);
});

test('the domain does no I/O', () => {
  const builtIn = imports.filter(({ from, name }) => from.layer === 'domain' && name.startsWith('node:'));
  expect(builtIn.map(describe)).toEqual([]);
});
