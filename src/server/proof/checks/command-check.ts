import { childEnvironment } from '@/common/environment';
import { maskText } from '@/common/mask-secrets';
import type { CheckRun, CheckSpec } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import type { Host } from '@/host/host';
import { readJunit } from './junit';
import type { CheckContext, CheckDeps } from './run-check';

/** What a shell exits with when it cannot find, or cannot start, a program. */
const NOT_RUNNABLE = [126, 127];

export async function runCommand(
  { host, env }: CheckDeps,
  { argv, junit, timeoutSeconds }: Extract<CheckSpec, { kind: 'command' }>,
  context: CheckContext,
): Promise<CheckRun> {
  const { folder, variables, signal, onOutput } = context;
  if (junit && (await host.files.isTracked(folder, junit))) {
    return {
      status: 'error',
      detail: `The report ${junit} is a file that git tracks. Remove it from git, or name another.`,
    };
  }
  // An old report must not pass for this run's, and a new one must not count as a change of the files.
  const removeReport = async () => {
    if (junit) await host.files.removeFile(folder, junit);
  };
  await removeReport();

  const flood = new AbortController();
  let printed = 0;
  const { code, timedOut, ending } = await host.run({
    projectId: folder.workspace.projectId,
    workspace: folder.workspace,
    purpose: 'check',
    argv,
    cwd: folder.path,
    variables,
    seconds: timeoutSeconds,
    env: { ...childEnvironment(env), CI: '1' },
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
    return junit ? await withReport(host, run, junit, context) : run;
  } finally {
    await removeReport();
  }
}

/** The exit code and the report must agree before a check passes. */
async function withReport(
  host: Host,
  run: CheckRun,
  path: string,
  { folder, variables }: CheckContext,
): Promise<CheckRun> {
  try {
    const xml = await host.files.readText(folder, path);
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
