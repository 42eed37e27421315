import type { CheckRun } from '@/domain/check';

/** How Node, Python and Go name a package that is not installed. A relative path is the project's own file. */
const MISSING_PACKAGE =
  /Cannot find (package|module) ['"][^./]|Failed to resolve import "[^./]|No module named|no required module|missing go\.sum/;

const onlyUnloaded = ({ status, tests }: CheckRun) =>
  status === 'failed' && tests?.failed === 0 && (tests.unloaded?.length ?? 0) > 0;

/** On other files than the task's own, tests that only failed to load have shown nothing, and so are not red. */
export const withoutLoadFailures = (run: CheckRun): CheckRun =>
  onlyUnloaded(run) ? { ...run, status: 'error', cause: 'unloaded' } : run;

/** On the task's own files they are red, unless all that they lack is a package. */
export function withoutMissingPackages(run: CheckRun): CheckRun {
  if (!onlyUnloaded(run) || !run.tests?.unloaded?.every(({ message }) => MISSING_PACKAGE.test(message))) return run;
  const advice = 'If that is a dependency, list it in the manifest, and install it in the repository’s set-up command.';
  return { ...run, status: 'error', cause: 'unloaded', detail: `${run.detail.replace(/\.?$/, '.')} ${advice}` };
}
