import Docker from 'dockerode';
import { type Clock, within } from '@/common/clock';
import type { Environment } from '@/common/environment';
import { messageOf } from '@/domain/error';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { dockerAddress } from './docker-address';

export const CALL_TIMEOUT_MS = 30_000;

/** What a proxy in front of Docker answers when Docker is away. */
const GATEWAY_STATUSES = [502, 503, 504];

/** Docker answered, and refused. */
export class DockerRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const isRefusal = (error: unknown, status: number) => error instanceof DockerRefusal && error.status === status;

/** For `catch`, where something that Docker does not have is no failure. */
export function nullIfMissing(error: unknown) {
  if (isRefusal(error, 404)) return null;
  throw error;
}

function classify(error: unknown) {
  if (error instanceof RunnerUnavailable) return error;
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : null;
  if (status === null || GATEWAY_STATUSES.includes(status))
    return new RunnerUnavailable('engine_away', messageOf(error).trim());
  // dockerode puts its own guess at the status's meaning before Docker's words.
  const words = messageOf(error).replace(/^\(HTTP code \d+\) .*? - /, '');
  return new DockerRefusal(status, words.trim());
}

interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Calls to Docker that end in bounded time, and fail with a `DockerRefusal` or a `RunnerUnavailable`. */
export class DockerApi {
  private readonly docker: Docker;
  private readonly pending = new Set<AbortController>();

  constructor(
    env: Environment,
    private readonly clock: Clock,
  ) {
    this.docker = new Docker(dockerAddress(env));
  }

  async call<T>(
    request: (docker: Docker, abortSignal: AbortSignal) => Promise<T>,
    { timeoutMs = CALL_TIMEOUT_MS, signal }: CallOptions = {},
  ) {
    signal?.throwIfAborted();
    const call = new AbortController();
    const abort = () => call.abort();
    signal?.addEventListener('abort', abort);
    this.pending.add(call);
    try {
      // An abort is not enough: dockerode never settles a call whose reply was cut short.
      return await within(this.clock, timeoutMs, request(this.docker, call.signal), () => {
        throw new RunnerUnavailable('engine_away', `Docker did not answer within ${timeoutMs / 1000} seconds.`);
      });
    } catch (error) {
      abort();
      signal?.throwIfAborted();
      throw classify(error);
    } finally {
      signal?.removeEventListener('abort', abort);
      this.pending.delete(call);
    }
  }

  close() {
    for (const call of this.pending) call.abort();
  }
}
