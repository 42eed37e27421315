import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { Alarm, type Clock } from '@/common/clock';
import type { CheckRun, CheckSpec } from '@/domain/check';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Variable } from '@/domain/repository-variables';
import type { Commands } from '@/host/process/commands';
import { runCommand } from './command-check';
import { matchPattern } from './match-pattern';
import { locateInside, readTextInside } from './read-inside';

export type RunnableCheck = Exclude<CheckSpec, { kind: 'external' }>;

export interface Place {
  projectId: string;
  cwd: string;
  variables?: Variable[];
  signal: AbortSignal;
  onOutput(text: string): void;
}

/** Runs one check to its result. It fails only if `signal` is aborted. `onOutput` gets the end of the output so far. */
export async function runCheck(
  { commands, clock }: { commands: Commands; clock: Clock },
  check: RunnableCheck,
  { onOutput, ...place }: Omit<Place, 'onOutput'> & Partial<Place>,
) {
  let output = '';
  const keep = (text: string) => {
    output = (output + stripVTControlCharacters(text)).slice(-limits.checkOutputCharacters);
    onOutput?.(output);
  };
  const start = clock.now().getTime();
  const attempt = async () => {
    if (check.kind !== 'http' && !existsSync(place.cwd))
      throw new Error(`its folder, ${basename(place.cwd)}, is gone.`);
    if (check.kind === 'command') return runCommand(commands, check, { ...place, onOutput: keep });
    return check.kind === 'file' ? lookAtFile(check, place.cwd) : probe(check, clock, place.signal);
  };
  const run = await attempt().catch((error): CheckRun => {
    return { status: 'error', detail: `It could not run: ${messageOf(error.cause ?? error)}` };
  });
  place.signal.throwIfAborted();
  return { run: { ...run, durationMs: clock.now().getTime() - start }, output };
}

const result = (passed: boolean, detail: string): CheckRun => ({ status: passed ? 'passed' : 'failed', detail });

async function lookAtFile({ path, pattern }: Extract<CheckSpec, { kind: 'file' }>, cwd: string): Promise<CheckRun> {
  if (!(await locateInside(cwd, path))) return result(false, `There is no file ${path}.`);
  if (pattern === null) return result(true, `${path} exists.`);
  const text = (await readTextInside(cwd, path)) ?? '';
  const matches = await matchPattern(pattern, text.replaceAll('\r\n', '\n'));
  if (matches === null)
    return { status: 'error', detail: `The pattern took more than ${limits.patternSeconds} s to match. Simplify it.` };
  return result(matches, `${path} ${matches ? 'matches' : 'does not match'}.`);
}

async function probe(check: Extract<CheckSpec, { kind: 'http' }>, clock: Clock, signal: AbortSignal) {
  const { url, contains, timeoutSeconds } = check;
  const stop = new AbortController();
  const deadline = new Alarm(clock);
  deadline.set(timeoutSeconds * 1000, () => stop.abort(new Error(`no answer within ${timeoutSeconds} seconds.`)));
  try {
    const { ok, status, body } = await fetch(url, {
      redirect: 'manual',
      signal: AbortSignal.any([signal, stop.signal]),
    });
    if (!ok || contains === null) return result(ok, `It answered ${status}.`);
    let text = '';
    for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      text += piece;
      if (text.length > limits.checkedFileBytes) break;
    }
    const holds = text.includes(contains);
    return result(holds, `It answered ${status}, ${holds ? 'with' : 'without'} the expected text.`);
  } finally {
    deadline.clear();
    stop.abort();
  }
}
