// The directions of docs/architecture.md. Biome finds cycles between files; this finds them between folders.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';

const INFRASTRUCTURE = ['db', 'live', 'process', 'acp', 'git'];
const WIRING = ['main', 'services'];
const BROWSER = ['app', 'ui', 'store', 'service-worker'];
const MAY_IMPORT = {
  app: ['ui', 'store', 'domain'],
  ui: ['store', 'domain'],
  store: ['domain'],
  'service-worker': ['ui', 'domain'],
  cli: ['wiring', 'concept', 'infrastructure', 'domain'],
  wiring: ['api', 'concept', 'infrastructure', 'domain'],
  api: ['concept', 'infrastructure', 'domain'],
  concept: ['infrastructure', 'domain'],
  infrastructure: ['domain'],
  domain: [],
};

/** A folder of server/ is a concept unless it is named above, so a new one needs no entry. */
function placeOf(path) {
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
      return { file, name, path, isType: Boolean(type), from: placeOf(file), to: path && placeOf(path) };
    }),
  );
const own = imports.filter(({ path }) => path);
const describe = ({ file, name }) => `${file} imports ${name}`;

test('imports point one way, and across the wire only types do', () => {
  const isAllowed = ({ from, to, path, isType }) =>
    from.layer === to.layer ||
    MAY_IMPORT[from.layer]?.includes(to.layer) ||
    (isType && path.startsWith('server/') && [...BROWSER, 'cli'].includes(from.layer)) ||
    // A door is handed the services, and so names their type.
    (isType && from.layer === 'api' && to.layer === 'wiring');
  expect(own.length).toBeGreaterThan(1000);
  expect(own.filter((found) => !isAllowed(found)).map(describe)).toEqual([]);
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
