// Builds dist/. Each half is built again only when what it is made from has changed.
import { createHash } from 'node:crypto';
import { chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { run } from './run.mjs';

async function filesUnder(path) {
  if (!(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

async function whenChanged(name, inputs, make) {
  const hash = createHash('sha256');
  const files = (await Promise.all([...inputs, 'package-lock.json', 'scripts/build.mjs'].map(filesUnder))).flat();
  for (const file of files.filter((path) => !path.includes('.test.')).sort())
    hash.update(file).update(await readFile(file));
  const stamp = join('dist', `.${name}`);
  const digest = hash.digest('hex');
  if ((await readFile(stamp, 'utf8').catch(() => '')) === digest) return;
  console.error(`Building the ${name}…`);
  await rm(stamp, { force: true });
  await make();
  await writeFile(stamp, digest);
}

/**
 * Node takes longer to find and open these packages' hundreds of files than to run them, so they go into the bundle,
 * along with what they import. A package that loads a file of its own at run time cannot be listed.
 */
const BUNDLED_PACKAGES = [
  '@agentclientprotocol/sdk',
  '@exodus/bytes',
  '@hono/node-server',
  // A dev dependency: it installs as 57 MB, of which the part that reads a kubeconfig is used.
  '@kubernetes/client-node',
  '@modelcontextprotocol/sdk',
  '@trpc/client',
  '@trpc/server',
  'commander',
  'drizzle-orm',
  'execa',
  'hono',
  'yaml',
  'zod',
];

const leaveOtherPackagesOut = {
  name: 'leave-other-packages-out',
  setup(bundler) {
    bundler.onResolve({ filter: /^@?\w/ }, ({ path, kind, importer }) => {
      // What a bundled package imports may be another version than the one that is installed for this program.
      if (kind === 'entry-point' || relative('.', importer).includes('node_modules')) return undefined;
      const isBundled = BUNDLED_PACKAGES.some((name) => path === name || path.startsWith(`${name}/`));
      return isBundled ? undefined : { external: true };
    });
  },
};

/** The CommonJS among them calls `require`, which an ES module lacks. */
const DEFINE_REQUIRE = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

async function buildServer() {
  await rm('dist/chunks', { recursive: true, force: true });
  await build({
    entryPoints: {
      taskproof: 'src/cli/main.ts',
      'database-worker': 'src/server/db/database-worker.ts',
      'import-worker': 'src/server/usage/import-worker.ts',
      'junit-worker': 'src/server/proof/results/junit-worker.ts',
      'demo-agent': 'src/server/demo/demo-agent.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    plugins: [leaveOtherPackagesOut],
    banner: { js: DEFINE_REQUIRE },
    platform: 'node',
    format: 'esm',
    target: 'node20',
  });
  // These start with every sandbox. As one CommonJS file each, they load about 35 ms sooner.
  await build({
    entryPoints: { worker: 'src/host/worker/main.ts', bridge: 'src/host/sandbox/bridge.ts' },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'cjs',
    target: 'node20',
  });
  await chmod('dist/taskproof.js', 0o755);
  await buildTestProbes();
}

/** These run inside users' test runners, on whichever Node a project has, and so import no package. */
async function buildTestProbes() {
  const source = 'src/host/test-probes';
  const target = 'dist/test-probes';
  await rm(target, { recursive: true, force: true });
  await build({
    entryPoints: [`${source}/preload.ts`, `${source}/wrapper.ts`],
    outdir: target,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node12.20',
    supported: { 'dynamic-import': true },
    // Node's coverage report leaves out a script whose address is no file.
    footer: { js: '//# sourceURL=taskproof-probe' },
  });
  for (const program of ['node', 'go', 'cargo']) {
    await mkdir(`${target}/shims/${program}`, { recursive: true });
    await copyFile(`${source}/shim.sh`, `${target}/shims/${program}/${program}`);
    await chmod(`${target}/shims/${program}/${program}`, 0o755);
  }
  // What makes a folder on PYTHONPATH an installed package with a pytest plugin.
  const metadata = `${target}/python/taskproof_pytest-1.dist-info`;
  await mkdir(metadata, { recursive: true });
  await writeFile(`${metadata}/METADATA`, 'Metadata-Version: 2.1\nName: taskproof-pytest\nVersion: 1\n');
  await writeFile(`${metadata}/entry_points.txt`, '[pytest11]\ntaskproof = taskproof_pytest\n');
  await copyFile(`${source}/taskproof_pytest.py`, `${target}/python/taskproof_pytest.py`);
}

/** It lists the exported files and holds their digest, so browsers replace it whenever one of them changes. */
async function buildServiceWorker() {
  const version = createHash('sha256');
  const files = [];
  for (const file of (await filesUnder('out')).filter((path) => !path.endsWith('.woff2')).sort()) {
    const content = await readFile(file);
    version.update(file).update(content);
    files.push({ path: file.slice('out'.length), language: /"catalogue:(\w+)"/.exec(content)?.[1] });
  }
  await build({
    entryPoints: ['src/service-worker/main.ts'],
    outfile: 'out/sw.js',
    bundle: true,
    minify: true,
    define: { SHELL: JSON.stringify({ version: version.digest('hex').slice(0, 16), files }) },
  });
}

async function buildPages() {
  run('npx', ['next', 'build'], { NEXT_TELEMETRY_DISABLED: '1' });
  await buildServiceWorker();
  for (const file of (await filesUnder('out')).filter((path) => /\.(html|js|css|txt|svg)$/.test(path))) {
    const content = await readFile(file);
    await writeFile(`${file}.gz`, gzipSync(content, { level: 9 }));
    await writeFile(`${file}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
  }
  await rm('dist/pages', { recursive: true, force: true });
  await rename('out', 'dist/pages');
}

await mkdir('dist/pages', { recursive: true });
await whenChanged('server', ['src/cli', 'src/server', 'src/host', 'src/common', 'src/domain'], buildServer);
if (!process.argv.includes('--server')) {
  await whenChanged(
    'pages',
    [
      'src/app',
      'src/ui',
      'src/store',
      'src/domain',
      'src/service-worker',
      'public',
      'next.config.ts',
      'postcss.config.mjs',
      'scripts/precompile-messages.cjs',
      'scripts/trim-icon.cjs',
      'scripts/trim-library.cjs',
    ],
    buildPages,
  );
}
