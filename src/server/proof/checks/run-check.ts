import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Alarm, type Clock } from '@/common/clock';
import type { Environment } from '@/common/environment';
import type { CheckRun, CheckSpec } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Variable } from '@/domain/repository-variables';
import type { TestResults } from '@/domain/test-results';
import type { FolderRef, Host } from '@/host/host';
import { runCommand } from './command-check';
import { matchPattern } from './match-pattern';

export type RunnableCheck = Exclude<CheckSpec, { kind: 'external' }>;

type RunWithResults = CheckRun & { results?: TestResults | null };

export interface CheckDeps {
  host: Host;
  clock: Clock;
  env: Environment;
}

export interface CheckContext {
  folder: FolderRef;
  variables: Variable[];
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** Runs one check to its result. It fails only if `signal` is aborted. `onOutput` gets the end of the output so far. */
export async function runCheck(deps: CheckDeps, check: RunnableCheck, context: CheckContext) {
  const { host, clock } = deps;
  const { folder, signal } = context;
  let output = '';
  const onOutput = (text: string) => {
    output = (output + stripVTControlCharacters(text)).slice(-limits.checkOutputCharacters);
    context.onOutput(output);
  };
  const runByKind = async (): Promise<RunWithResults> => {
    if (check.kind === 'http') return probe(deps, check, context);
    // Asked alongside, which spares a round trip to a runner. Without its folder, nothing of the check runs.
    const isThere = host.files.exists(folder).catch(() => true);
    const run =
      check.kind === 'file' ? checkFile(host, check, folder) : runCommand(deps, check, { ...context, onOutput });
    return run.finally(async () => {
      if (!(await isThere)) throw new Error(`its folder, ${basename(folder.path)}, is gone.`);
    });
  };
  const start = clock.now().getTime();
  const { results = null, ...run } = await runByKind().catch((error): RunWithResults => {
    return { status: 'error', cause: 'other', detail: `It could not run: ${messageOf(error.cause ?? error)}` };
  });
  signal.throwIfAborted();
  return { run: { ...run, durationMs: clock.now().getTime() - start }, results, output };
}

const result = (passed: boolean, detail: string): CheckRun => ({ status: passed ? 'passed' : 'failed', detail });

async function checkFile(
  { files }: Host,
  { path, pattern }: Extract<CheckSpec, { kind: 'file' }>,
  folder: FolderRef,
): Promise<CheckRun> {
  if (!(await files.hasFile(folder, path))) return result(false, `There is no file ${path}.`);
  if (pattern === null) return result(true, `${path} exists.`);
  const text = (await files.readText(folder, path)) ?? '';
  const matches = await matchPattern(pattern, text.replaceAll('\r\n', '\n'));
  if (matches === null)
    return { status: 'error', detail: `The pattern took more than ${limits.patternSeconds} s to match. Simplify it.` };
  return result(matches, `${path} ${matches ? 'matches' : 'does not match'}.`);
}

async function probe(
  { host, clock }: CheckDeps,
  check: Extract<CheckSpec, { kind: 'http' }>,
  { folder, signal }: CheckContext,
) {
  const { url, contains, timeoutSeconds } = check;
  const stop = new AbortController();
  const deadline = new Alarm(clock);
  deadline.set(timeoutSeconds * 1000, () => stop.abort(new Error(`no answer within ${timeoutSeconds} seconds.`)));
  try {
    const { status, body } = await host.fetch(folder.workspace, url, AbortSignal.any([signal, stop.signal]));
    const ok = status >= 200 && status < 300;
    if (!ok || contains === null) return result(ok, `It answered ${status}.`);
    let text = '';
    const decoder = new TextDecoder();
    for await (const piece of body) {
      text += decoder.decode(piece, { stream: true });
      if (text.length > limits.checkedFileBytes) break;
    }
    const holds = text.includes(contains);
    return result(holds, `It answered ${status}, ${holds ? 'with' : 'without'} the expected text.`);
  } finally {
    deadline.clear();
    stop.abort();
  }
}
