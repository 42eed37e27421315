import { childEnvironment } from '@/common/environment';
import { maskText } from '@/common/mask-secrets';
import type { CheckRun, CheckSpec } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits, megabytes } from '@/domain/limits';
import { inEnglish } from '@/domain/phrase';
import type { TestResults } from '@/domain/test-results';
import type { TestReports } from '@/host/host';
import { collectJunit } from '../results/collect-junit';
import { Collector, type RunPlace } from '../results/collector';
import { type Exit, errorRun, judge } from '../results/judge';
import { findTrackedReport, readReports, removeReports } from '../results/named-reports';
import { readProbeEvents } from '../results/probe-events';
import { TapReader } from '../results/tap';
import type { CheckContext, CheckDeps } from './run-check';

/** `results` is every test, or null if they could not be read. */
export type CommandRun = CheckRun & { results: TestResults | null };

const withoutResults = (run: CheckRun): CommandRun => ({ ...run, results: null });

export async function runCommand(
  { host, env }: CheckDeps,
  { argv, junit, timeoutSeconds }: Extract<CheckSpec, { kind: 'command' }>,
  { folder, variables, signal, onOutput }: CheckContext,
): Promise<CommandRun> {
  const tracked = junit && (await findTrackedReport(host, folder, junit));
  if (tracked) {
    const detail = `The report ${tracked} is a file that git tracks. Remove it from git, or name another.`;
    return withoutResults(errorRun('report', detail));
  }
  // An old report must not pass for this run's, and a new one must not count as a change of the files.
  if (junit) await removeReports(host, folder, junit);

  const place: RunPlace = { folder: folder.path, mask: (text) => maskText(text, variables) };
  const fromTap = new Collector(place);
  const tap = new TapReader(fromTap);
  const flood = new AbortController();
  let printed = 0;
  const result = await host.run({
    projectId: folder.workspace.projectId,
    workspace: folder.workspace,
    purpose: 'check',
    argv,
    cwd: folder.path,
    variables,
    seconds: timeoutSeconds,
    env: { ...childEnvironment(env), CI: '1' },
    signal: AbortSignal.any([signal, flood.signal]),
    readsTests: true,
    onStandardOutput(text) {
      if (!flood.signal.aborted) tap.write(text);
    },
    onOutput(text) {
      printed += text.length;
      if (printed > limits.checkFloodBytes) flood.abort();
      else onOutput(text);
    },
  });
  const { code, timedOut, output, testReports } = result;
  const ending = inEnglish(result.ending);

  try {
    if (flood.signal.aborted) {
      return withoutResults(errorRun('other', `It was stopped after printing ${megabytes(limits.checkFloodBytes)}.`));
    }
    if (timedOut || code === null) return withoutResults(errorRun(timedOut ? 'timeout' : 'other', ending));
    const exit = { code, ending, output };
    const probed = await readProbes(testReports, place);
    if (!probed) {
      return withoutResults(errorRun('report', `The tests’ results were damaged, or too large to read. ${ending}`));
    }
    if (!junit) return conclude(exit, probed.isEmpty && tap.end() ? fromTap : probed);

    const reported = new Collector(place);
    try {
      await readReports(host, folder, junit, reported);
    } catch (error) {
      const run = conclude(exit, probed);
      if (run.status !== 'passed') return run;
      return withoutResults(errorRun('report', place.mask(`The report ${junit} cannot be read. ${messageOf(error)}`)));
    }
    // The probes know more than a JUnit report does, but a failure in either counts.
    const usesReport = probed.isEmpty || (reported.hasFailure && !probed.hasFailure && !probed.isCutShort);
    return conclude(exit, usesReport ? reported : probed);
  } finally {
    if (junit) await removeReports(host, folder, junit);
  }
}

/** Null if what the probes wrote cannot be trusted to be whole. */
async function readProbes(reports: TestReports | undefined, place: RunPlace) {
  const collector = new Collector(place);
  if (!reports) return collector;
  if (reports.events === null || !(await readProbeEvents(reports.events, collector))) return null;
  if (!reports.pytestXml) return collector;
  collector.add({ type: 'runner', name: 'pytest' });
  return collectJunit(reports.pytestXml, collector).then(
    () => collector,
    () => null,
  );
}

function conclude(exit: Exit, collected: Collector): CommandRun {
  const run = judge(exit, collected);
  return collected.isKnown ? { ...run, tests: collected.summary(), results: collected.results() } : withoutResults(run);
}
