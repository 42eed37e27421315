// A reporter cannot be added to node:test without replacing the default one, or clashing with the command's own flags.
// So this listens to the stream that feeds the reporters, which every test holds, and each test is an async resource.
import { createHook } from 'node:async_hooks';
import type { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { SUITE_SEPARATOR } from '@/domain/test-events';
import { claimRun, describeError, send } from './channel';

const STDERR_CHARACTERS = 4000;

interface Outcome {
  name: string;
  nesting: number;
  file?: string;
  skip?: unknown;
  todo?: unknown;
  expectFailure?: unknown;
  details?: { type?: string; error?: { failureType?: string; cause?: unknown } };
}

const isSet = (directive: unknown) => directive !== undefined && directive !== false;
const messageOf = ({ details }: Outcome) => describeError(details?.error?.cause ?? details?.error);

const isHarnessLoaded = () =>
  (process as { moduleLoadList?: string[] }).moduleLoadList?.includes('NativeModule internal/test_runner/harness');

export function watchNodeTest(entry: string) {
  const folder = process.cwd();
  const isFileProcess = process.env.NODE_TEST_CONTEXT !== undefined;
  const isRunner = process.execArgv.includes('--test');
  /** Node reports a file as a test of its own if it has no tests, or if its process fails. */
  const isFile = ({ name, nesting, file }: Outcome) => nesting === 0 && resolve(folder, name) === file;

  if (isFileProcess) claimRun();
  if (isRunner) send({ type: 'runner', name: 'node:test' });

  let hasTests = false;
  if (isFileProcess) reportEarlyExit(entry, () => hasTests);

  const hook = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test') return;
      hook.disable();
      hasTests = true;
      const startsFileProcesses = resource.constructor.name === 'FileTest';
      if (!startsFileProcesses) claimRun();
      send({ type: 'runner', name: 'node:test' });
      send({ type: 'start' });
      // The test is still being constructed.
      queueMicrotask(() => {
        const { reporter } = resource as { reporter?: EventEmitter };
        if (!reporter) return;
        reportEnd(reporter);
        reportFailedFiles(reporter, folder, isFile);
        if (!startsFileProcesses) reportTests(reporter, isRunner ? null : entry, isFile);
      });
    },
  });

  // The hook slows promises, so it is on only from the moment at which node:test sets itself up, to its first test.
  process.on('newListener', function awaitHarness(event: string | symbol) {
    if (event !== 'unhandledRejection' || !isHarnessLoaded()) return;
    process.off('newListener', awaitHarness);
    hook.enable();
  });
  // Without isolation, it has done so before this file is loaded.
  if (isRunner && process.listenerCount('unhandledRejection') > 0) hook.enable();
}

/** Node passes a file that exits before its first test. The file may do that to skip itself, but not the code that it loads. */
function reportEarlyExit(entry: string, hasTests: () => boolean) {
  let hasRunOut = false;
  process.once('beforeExit', () => {
    hasRunOut = true;
  });
  process.once('exit', (code) => {
    if (code !== 0 || hasRunOut || hasTests() || !isHarnessLoaded()) return;
    const frames = String(new Error().stack).split('\n');
    const caller = frames[frames.findLastIndex((frame) => frame.includes('process.exit ')) + 1] ?? '';
    if (![entry, pathToFileURL(entry).href].some((name) => caller.includes(`${name}:`))) send({ type: 'start' });
  });
}

/** The plan of the top level comes last, and not at all after `process.exit()`. */
function reportEnd(reporter: EventEmitter) {
  reporter.on('test:plan', function onPlan({ nesting }: Outcome) {
    if (nesting > 0) return;
    reporter.off('test:plan', onPlan);
    send({ type: 'end' });
  });
}

function reportFailedFiles(reporter: EventEmitter, folder: string, isFile: (outcome: Outcome) => boolean) {
  const printed = new Map<string, string>();
  reporter.on('test:stderr', ({ file, message }: { file: string; message: string }) => {
    const path = resolve(folder, file);
    printed.set(path, ((printed.get(path) ?? '') + message).slice(-STDERR_CHARACTERS));
  });
  reporter.on('test:fail', (outcome: Outcome) => {
    if (!outcome.file || !isFile(outcome) || outcome.details?.error?.failureType === 'subtestsFailed') return;
    const thrown = /^\w*Error\b.*/m.exec(printed.get(outcome.file) ?? '')?.[0];
    send({ type: 'unloaded', file: outcome.file, message: thrown ?? messageOf(outcome) });
  });
}

function reportTests(reporter: EventEmitter, entry: string | null, isFile: (outcome: Outcome) => boolean) {
  // Starts and outcomes come in the order of a walk through the tree, even if the tests ran side by side.
  const open: { name: string; hasChildren: boolean }[] = [];
  reporter.on('test:start', ({ name, nesting }: Outcome) => {
    open.splice(nesting);
    for (const parent of open) parent.hasChildren = true;
    open.push({ name, hasChildren: false });
  });

  const report = (hasFailed: boolean) => (outcome: Outcome) => {
    if (isFile(outcome)) return;
    const { nesting, skip, todo, expectFailure, details } = outcome;
    const name = [...open.slice(0, nesting).map((parent) => parent.name), outcome.name].join(SUITE_SEPARATOR);
    const file = entry ?? outcome.file ?? null;
    const isFailure = hasFailed && !isSet(todo);
    if (details?.type === 'suite' || open[nesting]?.hasChildren) {
      const isOwnFailure = isFailure && details?.error?.failureType !== 'subtestsFailed';
      if (isOwnFailure) send({ type: 'fault', message: `${name}: ${messageOf(outcome)}` });
    } else if (isFailure) send({ type: 'test', name, file, status: 'failed', message: messageOf(outcome) });
    else send({ type: 'test', name, file, status: [skip, todo, expectFailure].some(isSet) ? 'skipped' : 'passed' });
  };
  reporter.on('test:pass', report(false));
  reporter.on('test:fail', report(true));
}
