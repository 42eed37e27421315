// A reporter on jest's command line would replace those of its configuration. So this wraps the functions that sum up a run.
import { SUITE_SEPARATOR } from '@/domain/test-events';
import { claimRun, describeError, send } from './channel';
import { onRequire } from './on-require';

interface FileResult {
  testFilePath: string;
  testExecError?: { message?: string };
  failureMessage?: string | null;
  testResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failing?: boolean;
    failureMessages: string[];
  }[];
}

interface Core {
  runCLI(...options: unknown[]): Promise<unknown>;
}

interface Results {
  makeEmptyAggregatedTestResult(): unknown;
  addResult(sum: unknown, file: FileResult): void;
}

/** A copy, since jest's exports cannot be assigned to. */
const withChanges = <Exports>(exported: Exports, changes: Partial<Exports>) => ({
  __esModule: true,
  ...exported,
  ...changes,
});

export function watchJest() {
  let isReporting = false;
  let isRunning = false;

  const wrapCore = (core: Core) =>
    withChanges(core, {
      async runCLI(...options) {
        isReporting ||= claimRun();
        if (isReporting) send({ type: 'runner', name: 'jest' });
        const outcome = await core.runCLI(...options);
        if (isRunning) send({ type: 'end' });
        isRunning = false;
        return outcome;
      },
    });

  const wrapResults = (results: Results) =>
    withChanges(results, {
      makeEmptyAggregatedTestResult() {
        if (isReporting && !isRunning) {
          isRunning = true;
          send({ type: 'start' });
        }
        return results.makeEmptyAggregatedTestResult();
      },
      addResult(sum, file) {
        if (isRunning) reportFile(file);
        results.addResult(sum, file);
      },
    });

  onRequire((request, exported) => {
    if (request === '@jest/core') return wrapCore(exported as Core);
    return request === '@jest/test-result' ? wrapResults(exported as Results) : exported;
  });
}

const withoutStack = (message: string) => message.split(/\n\s+at /)[0] ?? '';

function reportFile({ testFilePath: file, testExecError, failureMessage, testResults }: FileResult) {
  if (testExecError) {
    send({ type: 'unloaded', file, message: withoutStack(describeError(testExecError.message || failureMessage)) });
  }
  for (const { ancestorTitles, title, status, failing, failureMessages } of testResults) {
    const name = [...ancestorTitles, title].join(SUITE_SEPARATOR);
    if (status === 'failed') {
      send({ type: 'test', name, file, status, message: withoutStack(describeError(failureMessages[0])) });
    } else send({ type: 'test', name, file, status: status === 'passed' && !failing ? 'passed' : 'skipped' });
  }
}
