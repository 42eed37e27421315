import { finished } from 'node:stream/promises';
import { Alarm, type Clock, within } from '@/common/clock';
import { maskOutput } from '@/common/mask-secrets';
import { keepTail } from '@/common/output-tail';
import { phrase } from '@/domain/phrase';
import { valuesOf } from '@/domain/repository-variables';
import type { Command, CommandResult, Host } from '../host';
import { withTestProbes } from '../test-probes/attach-probes';

const DRAIN_MS = 1000;

export function runCommand(start: Host['launch'], clock: Clock, command: Command): Promise<CommandResult> {
  const withVariables = { ...command, env: { ...command.env, ...valuesOf(command.variables ?? []) } };
  if (!command.readsTests) return runUntilExit(start, clock, withVariables);
  return withTestProbes(withVariables, (launch) => runUntilExit(start, clock, { ...command, ...launch }));
}

async function runUntilExit(start: Host['launch'], clock: Clock, command: Command): Promise<CommandResult> {
  const { seconds, input, variables = [], signal, onOutput, onStandardOutput, readsTests: _, ...launch } = command;
  const child = await start(launch);
  const pipes = [child.stdout, child.stderr].map((pipe) => maskOutput(pipe, variables));
  const tails = pipes.map(keepTail);
  if (onOutput) for (const pipe of pipes) pipe.on('data', onOutput);
  if (onStandardOutput) pipes[0]?.on('data', onStandardOutput);
  child.stdin.end(input);

  const end = () => void child.end();
  const deadline = new Alarm(clock);
  deadline.set(seconds * 1000, end);
  signal?.addEventListener('abort', end);
  if (signal?.aborted) end();
  const code = await child.exited;
  const timedOut = !deadline.isSet;
  deadline.clear();
  signal?.removeEventListener('abort', end);
  // A child that left the group can hold the pipes open.
  await within(clock, DRAIN_MS, Promise.allSettled(pipes.map((pipe) => finished(pipe))), () => []);

  const limit = seconds > 60 && seconds % 60 === 0 ? phrase`${seconds / 60} minutes` : phrase`${seconds} s`;
  return {
    ok: code === 0 && !timedOut,
    code,
    timedOut,
    output: tails
      .map((tail) => tail())
      .filter(Boolean)
      .join('\n'),
    ending: timedOut ? phrase`It was stopped after ${limit}.` : phrase`It exited with code ${code ?? 'unknown'}.`,
  };
}
