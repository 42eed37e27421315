// mocha takes only one reporter. So this listens to its runner's events beside that one.
import type { EventEmitter } from 'node:events';
import { SUITE_SEPARATOR } from '@/domain/test-events';
import { claimRun, describeError, send } from './channel';
import { onRequire } from './on-require';

interface Runnable {
  type?: string;
  file?: string;
  titlePath(): string[];
}

interface Mocha {
  suite: EventEmitter;
  loadFilesAsync(...options: unknown[]): Promise<unknown>;
  run(...options: unknown[]): unknown;
}

interface MochaClass {
  name: string;
  prototype: Mocha;
  Runner?: { prototype: EventEmitter };
}

export function watchMocha() {
  let isWrapped = false;
  onRequire((_request, exported) => {
    const mochaClass = typeof exported === 'function' ? (exported as unknown as MochaClass) : null;
    if (!isWrapped && mochaClass?.name === 'Mocha' && mochaClass.Runner && 'run' in mochaClass.prototype) {
      isWrapped = true;
      send({ type: 'runner', name: 'mocha' });
      wrap(mochaClass.prototype, mochaClass.Runner.prototype);
    }
    return exported;
  });
}

/** Only the first instance and the first runner report. Any later one was made by a test. */
function wrap(mocha: Mocha, runner: EventEmitter) {
  const { loadFilesAsync, run } = mocha;
  const { emit } = runner;
  let isReporting = false;
  let firstRunner: EventEmitter | undefined;

  // No sooner, since mocha starts itself again if it is given flags for Node.
  function begin() {
    if (!claimRun()) return false;
    isReporting = true;
    send({ type: 'start' });
    return true;
  }

  mocha.loadFilesAsync = async function (...options) {
    const isFirst = begin();
    let file = '';
    this.suite.on('pre-require', (_globals, path: string) => {
      file = path;
    });
    try {
      return await loadFilesAsync.apply(this, options);
    } catch (error) {
      if (isFirst) send({ type: 'unloaded', file, message: describeError(error) });
      throw error;
    }
  };
  // With --parallel, this process loads no files.
  mocha.run = function (...options) {
    begin();
    return run.apply(this, options);
  };
  runner.emit = function (event: string, ...details: unknown[]) {
    if (isReporting && event === 'start') firstRunner ??= this;
    if (this === firstRunner) reportEvent(event, details[0] as Runnable, details[1]);
    return emit.call(this, event, ...details);
  };
}

function reportEvent(event: string, runnable: Runnable, error: unknown) {
  if (event === 'end') send({ type: 'end' });
  if (!['pass', 'pending', 'fail'].includes(event)) return;
  const name = runnable.titlePath().join(SUITE_SEPARATOR);
  const file = runnable.file ?? null;
  if (event !== 'fail') send({ type: 'test', name, file, status: event === 'pass' ? 'passed' : 'skipped' });
  else if (runnable.type === 'hook' || !file) send({ type: 'fault', message: `${name}: ${describeError(error)}` });
  else send({ type: 'test', name, file, status: 'failed', message: describeError(error) });
}
