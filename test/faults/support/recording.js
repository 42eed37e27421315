import { cpSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { findPostgres, startCluster } from '../../support/cluster.js';
import { test as base } from '../../support/harness.js';
import { Program } from '../../support/program.js';
import { Scratch } from '../../support/scratch.js';
import { seed } from './random.js';

const KEPT_RUNS = resolve('.cache', 'failed-faults');
const SETTINGS = ['FAULTS', 'KILLS', 'KINDS'];

const isCopyable = (path) => !statSync(path, { throwIfNoEntry: false })?.isSocket();
const copyFolder = (from, to) => cpSync(from, to, { recursive: true, verbatimSymlinks: true, filter: isCopyable });

/** A test's temporary folder, with a record of all that happened in it. */
class RecordingScratch extends Scratch {
  history = [];
  log = '';
  programs = [];
  clusters = [];

  /** Adds to the history. Its times are those of the programs' logs. */
  note(who, did, details) {
    this.history.push(JSON.stringify({ time: Date.now(), who, did, ...details }));
  }

  async startCluster(parent) {
    this.clusters.push(await startCluster(this, parent));
    return this.clusters.at(-1);
  }

  async createProgram(storage) {
    return this.record(await Program.create(this, {}, storage));
  }

  /** All that the program ever prints on stderr goes into the log. */
  record(program) {
    const run = program.run.bind(program);
    program.run = (...args) => {
      const running = run(...args);
      running.stderr.on('data', (data) => {
        this.log += data;
      });
      return running;
    };
    this.programs.push(program);
    return program;
  }

  /** The programs are killed first, since a clean stop would change what they left. */
  async keepIn(folder) {
    await Promise.all(this.programs.map((program) => program.kill()));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'history.jsonl'), this.history.join('\n'));
    writeFileSync(join(folder, 'programs.log'), this.log);
    for (const [index, { dataDir }] of this.programs.entries())
      if (existsSync(dataDir)) copyFolder(dataDir, join(folder, index === 0 ? 'data' : `data-${index}`));
    const dataFolders = this.programs.map(({ dataDir }) => dataDir);
    cpSync(this.root, join(folder, 'other-files'), {
      recursive: true,
      verbatimSymlinks: true,
      filter: (path) => isCopyable(path) && !dataFolders.includes(path),
    });
    for (const cluster of this.clusters) {
      // The test may have left it stopped.
      await cluster.start().catch(() => {});
      await execa(join(findPostgres(), 'pg_dumpall'), [`--dbname=${cluster.url}`, `--file=${folder}/postgres.sql`]);
    }
  }

  /** The end of the log, without routine lines and repeats. */
  get troubles() {
    const lines = this.log.split('\n').filter((line) => !line.startsWith('{"level":30'));
    const distinct = new Set(lines.map((line) => line.replace(/"time".*?"hostname":".*?",|"stack":".*?[^\\]",/g, '')));
    return [...distinct].slice(-40).join('\n');
  }
}

function commandToRepeat({ name }) {
  const settings = SETTINGS.filter((key) => process.env[key]).map((key) => `${key}=${process.env[key]}`);
  const pattern = name.replace(/[^\w ,:-]/g, '.');
  return [`SEED=${seed}`, ...settings, `npm run test:faults -- -t '^${pattern}$'`].join(' ');
}

async function keepFailedRun(scratch, task) {
  const name = `${new Date().toISOString().slice(0, 19)} ${task.name}`.replace(/\W+/g, '-').slice(0, 120);
  const folder = join(KEPT_RUNS, name);
  const repeat = commandToRepeat(task);
  await scratch.keepIn(folder).catch((error) => console.error('Not all of the run could be kept.', error));
  const failures = task.result.errors.map(({ stack, message, diff }) => `${stack ?? message}\n${diff ?? ''}`);
  writeFileSync(join(folder, 'failure.txt'), [repeat, `It ran in ${scratch.root}.`, ...failures].join('\n\n'));
  console.error(`${scratch.troubles}\nThe run is kept in ${folder}\nTo repeat it: ${repeat}`);
}

/** A test that fails leaves its data, logs and history behind. */
export const test = base.extend({
  async scratch({ task }, use) {
    const scratch = new RecordingScratch();
    await use(scratch);
    try {
      if (task.result.state === 'fail') await keepFailedRun(scratch, task);
    } finally {
      await scratch.remove();
    }
  },
});
