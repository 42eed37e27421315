// Records this version's surface and stored data in test/samples/releases. The tests of later ones hold to them.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runnerImport } from 'vite';
import { runEveryCommand } from '../test/releases/support/command-script.js';
import { addWorkOnDisk, occupySamplePlace } from '../test/releases/support/data-folder.js';
import { readMigrations } from '../test/releases/support/migrations.js';
import { samplePath } from '../test/releases/support/samples.js';
import { Program } from '../test/support/program.js';
import { fill, summarise } from '../test/support/sample-data.js';
import { Scratch } from '../test/support/scratch.js';
import { run } from './run.mjs';

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const folder = samplePath(version, '');
if (existsSync(folder)) {
  console.error(`Release ${version} is on record, and its samples must not change. Raise the version in package.json.`);
  process.exit(1);
}

const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value));
const writeLines = (name, values) =>
  writeFileSync(join(folder, name), values.map((value) => `${JSON.stringify(value)}\n`).join(''));

async function recordSurface() {
  // It reads the TypeScript source, which Node cannot import by itself.
  const { module } = await runnerImport('./test/releases/support/surface.js', {
    resolve: { alias: { '@': resolve('src') } },
  });
  writeLines('surface.jsonl', module.readSurface());
  const scratch = new Scratch();
  writeLines('replies.jsonl', await runEveryCommand(scratch).finally(() => scratch.remove()));
}

async function recordData() {
  const { place, dataDir, leave } = await occupySamplePlace(version);
  try {
    const program = await (await Program.create(place, {}, { dataDir, postgresUrl: null, template: null })).serve();
    const ids = await fill(program, place);
    await program.api.backup.create.mutate({ file: join(folder, 'database.backup') });
    const embeddedFormat = readFileSync(join(dataDir, 'database/PG_VERSION'), 'utf8').trim();
    write('database.json', { ...ids, embeddedFormat, tasks: await summarise(program) });

    write('data-folder.json', { ...ids, ...(await addWorkOnDisk(program, place)) });
    await program.kill('SIGTERM');
    const archive = join(folder, 'data-folder.tar.gz');
    run('tar', ['--create', '--gzip', '--numeric-owner', '--file', archive, '--directory', place.root, '.']);
  } finally {
    await leave();
  }
}

mkdirSync(folder);
// Half a record would fail the tests, and stand in the way of the next try.
process.on('exit', (code) => code !== 0 && rmSync(folder, { recursive: true }));
write('migrations.json', readMigrations());
await recordSurface();
await recordData();
run('npx', ['biome', 'format', '--write', folder]);
