import { finished } from 'node:stream/promises';
import { Alarm, type Clock, within } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { maskOutput } from '@/common/mask-secrets';
import { keepTail } from '@/common/output-tail';
import { type Variable, valuesOf } from '@/domain/repository-variables';
import type { Launch, Supervisor } from './supervisor';

const DRAIN_MS = 1000;

interface Command extends Launch {
  seconds: number;
  input?: string;
  /** Added to `env`. The secret ones are masked in the output. */
  variables?: Variable[];
  signal?: AbortSignal;
  onOutput?(text: string): void;
}

/** Runs a program that may hang, prompt or fork (a hook, a set-up command, the network) to its end or its time limit. */
export class Commands {
  constructor(
    private readonly supervisor: Supervisor,
    private readonly clock: Clock,
    /** The server's own, for callers to pick from. */
    readonly env: Environment,
  ) {}

  async run({ seconds, input, variables = [], signal, onOutput, ...launch }: Command) {
    const child = await this.supervisor.launch({ ...launch, env: { ...launch.env, ...valuesOf(variables) } });
    const pipes = [child.stdout, child.stderr].map((pipe) => maskOutput(pipe, variables));
    const tails = pipes.map(keepTail);
    if (onOutput) for (const pipe of pipes) pipe.on('data', onOutput);
    child.stdin.end(input);

    const end = () => void child.end();
    const deadline = new Alarm(this.clock);
    deadline.set(seconds * 1000, end);
    signal?.addEventListener('abort', end);
    if (signal?.aborted) end();
    const code = await child.exited;
    const timedOut = !deadline.isSet;
    deadline.clear();
    signal?.removeEventListener('abort', end);
    // A child that left the group can hold the pipes open.
    await within(this.clock, DRAIN_MS, Promise.allSettled(pipes.map((pipe) => finished(pipe))), () => []);

    const limit = seconds > 60 && seconds % 60 === 0 ? `${seconds / 60} minutes` : `${seconds} s`;
    const ending = timedOut ? `It was stopped after ${limit}.` : `It exited with code ${code ?? 'unknown'}.`;
    return {
      ok: code === 0 && !timedOut,
      code,
      timedOut,
      output: tails
        .map((tail) => tail())
        .filter(Boolean)
        .join('\n'),
      ending,
    };
  }
}
