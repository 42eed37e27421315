// Stores this release's data in test/samples/backups, where the tests of every later release must open it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Program } from '../test/support/program.js';
import { fill, summarise } from '../test/support/sample-data.js';
import { Scratch } from '../test/support/scratch.js';
import { run } from './run.mjs';

run('node', ['scripts/build.mjs', '--server']);
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const path = resolve('test/samples/backups', version);
const scratch = new Scratch();
try {
  const program = await (await Program.create(scratch, {}, { postgresUrl: null })).serve();
  const ids = await fill(program, scratch);
  await program.api.backup.create.mutate({ file: `${path}.backup` });
  const embeddedFormat = readFileSync(join(program.dataDir, 'database/PG_VERSION'), 'utf8').trim();
  writeFileSync(`${path}.json`, JSON.stringify({ ...ids, embeddedFormat, tasks: await summarise(program) }));
} finally {
  await scratch.remove();
}
run('npx', ['biome', 'format', '--write', `${path}.json`]);
