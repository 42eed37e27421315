import type { CheckRun, ErrorCause } from '@/domain/check';
import type { Collector } from './collector';
import { explainMissingScript, findMissingProgram } from './missing';

/** How a command ended by itself. `output` is the end of what it printed. */
export interface Exit {
  code: number;
  ending: string;
  output: string;
}

const HOW_TO_ADD: Record<string, string> = {
  'node:test': 'a file such as test/sum.test.js that calls test()',
  vitest: 'a file such as sum.test.js that calls test()',
  jest: 'a file such as sum.test.js that calls test()',
  mocha: 'a file such as test/sum.js that calls it()',
  pytest: 'a file such as tests/test_sum.py with a function test_sum()',
  'go test': 'a file such as sum_test.go with a function TestSum',
  'cargo test': 'a function marked #[test]',
};

export const errorRun = (cause: ErrorCause, detail: string): CheckRun => ({ status: 'error', cause, detail });
const failedRun = (detail: string): CheckRun => ({ status: 'failed', detail });
const firstLine = (text: string) => text.trim().split('\n', 1)[0]?.slice(0, 200) ?? '';

/** The exit code and the results must agree before a check passes. Printed text never outweighs a result. */
export function judge({ code, ending, output }: Exit, collected: Collector): CheckRun {
  const { ran, fault, runner, unloaded } = collected;
  const { failed, total } = collected.summary();
  const notLoaded = describeUnloaded(unloaded);
  if (failed > 0) return failedRun(`${failed} of ${ran} tests failed. ${notLoaded}`.trim());
  if (notLoaded) return failedRun(notLoaded);
  if (fault !== null) return failedRun(`It failed outside any test: ${firstLine(fault)}`);

  const missing = findMissingProgram(code, output);
  if (missing) {
    const program = missing.name ?? 'A program that it needs';
    const advice = 'Install it in the repository’s set-up command.';
    return errorRun('missing_program', `${program} is not installed, or cannot be run. ${advice} ${ending}`);
  }
  if (collected.isCutShort) {
    const advice =
      code === 0
        ? 'Look for a call that ends the process, in the tests or in the code that they load.'
        : 'Its output may say why.';
    return errorRun(
      'cut_short',
      `The test runner stopped before ${ran > 0 ? 'it' : 'any test'} had finished. ${ending} ${advice}`,
    );
  }
  if (ran === 0) {
    const why = runner === null ? explainMissingScript(code, output) : `No test ran. ${explainNoTests(runner, total)}`;
    if (why) return errorRun('no_tests', why);
  }
  if (code !== 0) return failedRun(ending);
  return { status: 'passed', detail: ran > 0 ? `${ran} of ${total} tests passed.` : ending };
}

function describeUnloaded([first, ...others]: Collector['unloaded']) {
  if (!first) return '';
  const files = others.length > 0 ? `${first.file} and ${others.length} more` : first.file;
  return `${files} could not be loaded: ${firstLine(first.message)}`;
}

function explainNoTests(runner: string, skipped: number) {
  if (skipped > 0) return 'Every test was skipped. Enable one, or add one.';
  const example = Object.hasOwn(HOW_TO_ADD, runner) ? HOW_TO_ADD[runner] : 'a test';
  return `${runner} found none. Add ${example}, or correct where the command looks for tests.`;
}
