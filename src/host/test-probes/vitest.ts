// A reporter on vitest's command line would replace those of its configuration. So this wraps the method that calls them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SUITE_SEPARATOR } from '@/domain/test-events';
import { claimRun, describeError, send } from './channel';

interface Task {
  name: string;
  mode: string;
  fails?: boolean;
  tasks?: Task[];
  result?: { state: string; errors?: unknown[] };
}

interface Vitest {
  state: { getFiles(): (Task & { filepath: string })[] };
  report(event: string, ...details: unknown[]): Promise<void>;
}

/** The names of versions 1 and 2, and of 4. Version 3 has both. */
const RUN_STARTS = ['onPathsCollected', 'onTestRunStart'];
const RUN_ENDS = ['onFinished', 'onTestRunEnd'];

/** vitest imports the same modules, and meets whatever is wrong with them. */
const load = (path: string) => import(pathToFileURL(path).href);

export function watchVitest(packageFolder: string) {
  claimRun();
  const { version } = JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8'));
  const found = Number.parseInt(version, 10) < 3 ? findByReporters(packageFolder) : findInChunks(packageFolder);
  found.catch(() => {});
}

/** The class is no public export. */
async function findInChunks(packageFolder: string) {
  const folder = join(packageFolder, 'dist/chunks');
  for (const name of readdirSync(folder).filter((name) => /^cli-api\..*\.js$/.test(name))) {
    const exported: { name?: string; prototype: Vitest }[] = Object.values(await load(join(folder, name)));
    const vitestClass = exported.find((value) => value?.name === 'Vitest');
    if (vitestClass) wrapReport(vitestClass.prototype);
  }
}

/** Versions 1 and 2 do not export the class at all, but each built-in reporter is handed the instance. */
async function findByReporters(packageFolder: string) {
  const { ReportersMap } = await load(join(packageFolder, 'dist/reporters.js'));
  let isFound = false;
  for (const { prototype } of Object.values<{ prototype: { onInit?(vitest: Vitest): unknown } }>(ReportersMap)) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      if (!isFound) {
        isFound = true;
        send({ type: 'runner', name: 'vitest' });
        wrapReport(vitest);
      }
      return onInit?.call(this, vitest);
    };
  }
}

function wrapReport(vitest: Vitest) {
  const { report } = vitest;
  let isRunning = false;
  vitest.report = function (event, ...details) {
    if (event === 'onInit') send({ type: 'runner', name: 'vitest' });
    if (RUN_STARTS.includes(event) && !isRunning) {
      isRunning = true;
      send({ type: 'start' });
    }
    if (RUN_ENDS.includes(event) && isRunning) {
      isRunning = false;
      reportRun(this);
    }
    return report.call(this, event, ...details);
  };
}

const messageOf = ({ result }: Task) => describeError(result?.errors?.[0]);
const hasOwnFailure = ({ result }: Task) => result?.state === 'fail' && Boolean(result.errors?.length);

function reportRun({ state }: Vitest) {
  let isWhole = true;

  function reportTask(task: Task, suites: Task[], file: string) {
    const path = [...suites, task];
    const name = path.map((part) => part.name).join(SUITE_SEPARATOR);
    const isLeftOut = path.some(({ mode }) => mode === 'skip' || mode === 'todo');
    const outcome = task.result?.state ?? (isLeftOut ? 'skip' : 'run');
    if (task.tasks) {
      if (hasOwnFailure(task)) send({ type: 'fault', message: `${name}: ${messageOf(task)}` });
      for (const child of task.tasks) reportTask(child, path, file);
    } else if (outcome === 'fail') send({ type: 'test', name, file, status: 'failed', message: messageOf(task) });
    else if (outcome === 'run' || outcome === 'queued') isWhole = false;
    else send({ type: 'test', name, file, status: outcome === 'pass' && !task.fails ? 'passed' : 'skipped' });
  }

  for (const file of state.getFiles()) {
    if (hasOwnFailure(file)) send({ type: 'unloaded', file: file.filepath, message: messageOf(file) });
    for (const task of file.tasks ?? []) reportTask(task, [], file.filepath);
  }
  if (isWhole) send({ type: 'end' });
}
