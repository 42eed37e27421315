import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { childEnvironment } from '@/common/environment';
import { maskText } from '@/common/mask-secrets';
import type { CheckRun, CheckSpec } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import type { Variable } from '@/domain/repository-variables';
import { succeeds } from '@/host/git/git';
import type { Commands } from '@/host/process/commands';
import { readJunit } from './junit';
import { locateInside, readTextInside } from './read-inside';
import type { Place } from './run-check';

/** What a shell exits with when it cannot find, or cannot start, a program. */
const NOT_RUNNABLE = [126, 127];

export async function runCommand(
  commands: Commands,
  { argv, junit, timeoutSeconds }: Extract<CheckSpec, { kind: 'command' }>,
  { projectId, cwd, variables = [], signal, onOutput }: Place,
): Promise<CheckRun> {
  if (junit && (await succeeds(cwd, '--literal-pathspecs', 'ls-files', '--error-unmatch', '--', junit))) {
    return {
      status: 'error',
      detail: `The report ${junit} is a file that git tracks. Remove it from git, or name another.`,
    };
  }
  // An old report must not pass for this run's, and a new one must not count as a change of the files.
  const removeReport = async () => {
    if (junit && (await locateInside(cwd, junit))) await rm(join(cwd, junit), { force: true });
  };
  await removeReport();

  const flood = new AbortController();
  let printed = 0;
  const { code, timedOut, ending } = await commands.run({
    projectId,
    argv,
    cwd,
    variables,
    seconds: timeoutSeconds,
    env: { ...childEnvironment(commands.env), CI: '1' },
    signal: AbortSignal.any([signal, flood.signal]),
    onOutput(text) {
      printed += text.length;
      if (printed > limits.checkFloodBytes) flood.abort();
      else onOutput(text);
    },
  });

  try {
    if (flood.signal.aborted) {
      return { status: 'error', detail: `It was stopped after printing ${megabytes(limits.checkFloodBytes)}.` };
    }
    if (timedOut || code === null) return { status: 'error', detail: ending };
    if (NOT_RUNNABLE.includes(code))
      return { status: 'error', detail: `A program that it needs is not installed, or cannot be run. ${ending}` };
    const run: CheckRun = { status: code === 0 ? 'passed' : 'failed', detail: ending };
    return junit ? await withReport(run, cwd, junit, variables) : run;
  } finally {
    await removeReport();
  }
}

/** The exit code and the report must agree before a check passes. */
async function withReport(run: CheckRun, cwd: string, path: string, variables: Variable[]): Promise<CheckRun> {
  try {
    const xml = await readTextInside(cwd, path);
    if (xml === null) throw new Error('It was not written.');
    const tests = readJunit(xml, (text) => maskText(text, variables));
    const ran = tests.total - tests.skipped;
    if (tests.failed > 0) return { status: 'failed', detail: `${tests.failed} of ${ran} tests failed.`, tests };
    if (run.status !== 'passed') return { ...run, tests };
    return ran > 0
      ? { ...run, detail: `${ran} of ${tests.total} tests passed.`, tests }
      : { status: 'error', detail: 'No test ran.', tests };
  } catch (error) {
    return run.status === 'passed'
      ? { status: 'error', detail: `The report ${path} cannot be read. ${messageOf(error)}` }
      : run;
  }
}
