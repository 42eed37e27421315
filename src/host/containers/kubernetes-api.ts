import { once } from 'node:events';
import { type IncomingMessage, request as requestHttp } from 'node:http';
import { type RequestOptions, request as requestHttps } from 'node:https';
import { text } from 'node:stream/consumers';
import type { V1Status } from '@kubernetes/client-node';
import type { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { type Clock, within } from '@/common/clock';
import { LineSplitter } from '@/common/line-splitter';
import { messageOf } from '@/domain/error';
import { type RunnerFailure, RunnerUnavailable } from '@/domain/runner-failure';
import { storableText } from '@/domain/storable';

const CALL_MS = 15_000;
const WATCH_SECONDS = 120;

export type WatchEvent<Resource> =
  { type: 'ADDED' | 'MODIFIED' | 'DELETED'; object: Resource } | { type: 'ERROR'; object: V1Status };

export interface ResourceList<Resource> {
  metadata: { resourceVersion: string };
  items: Resource[];
}

interface Call {
  method: 'GET' | 'POST' | 'DELETE';
  /** Below the namespace, such as `pods/NAME`. */
  path: string;
  query?: Record<string, string>;
  body?: object;
}

/** Quotas, other admission rules and RBAC all answer 403, and only their words tell them apart. */
function failureOf(statusCode: number, message: string): RunnerFailure {
  if (statusCode === 403 && /exceeded quota|status unknown for quota/.test(message)) return 'quota_full';
  if (statusCode === 403) return /cannot \w+ resource/.test(message) ? 'engine_away' : 'container_failed';
  return [400, 409, 422].includes(statusCode) ? 'container_failed' : 'engine_away';
}

/** A proxy in front of the API may answer with something that is no `Status`. */
function messageIn(body: string) {
  try {
    return (JSON.parse(body) as V1Status).message;
  } catch {
    return undefined;
  }
}

class ApiRefusal extends RunnerUnavailable {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(failureOf(statusCode, message), storableText(message));
  }
}

const nullIfMissing = (error: unknown) => {
  if (error instanceof ApiRefusal && error.statusCode === 404) return null;
  throw error;
};

/** The core API of one namespace. Each call is one attempt in bounded time, and fails with a `RunnerUnavailable`. */
export class KubernetesApi {
  private readonly server: string;
  private readonly namespace: string;

  constructor(
    private readonly config: KubeConfig,
    private readonly clock: Clock,
    namespace: string | undefined,
  ) {
    const cluster = config.getCurrentCluster();
    if (!cluster) throw new RunnerUnavailable('engine_away', 'The kubeconfig has no current context with a cluster.');
    this.server = cluster.server.replace(/\/$/, '');
    this.namespace = namespace || config.getContextObject(config.currentContext)?.namespace?.trim() || 'default';
  }

  /** Null if there is none. */
  read<Resource>(path: string) {
    return this.call<Resource>({ method: 'GET', path }).catch(nullIfMissing);
  }

  list<Resource>(path: string, labelSelector: string) {
    return this.call<ResourceList<Resource>>({ method: 'GET', path, query: { labelSelector } });
  }

  create<Resource extends object>(path: string, body: Resource) {
    return this.call<Resource>({ method: 'POST', path, body });
  }

  /** With `uid`, so that nothing else that has taken the name is deleted. It succeeds if there is none. */
  async delete(path: string, uid: string | undefined) {
    await this.call({ method: 'DELETE', path, body: { preconditions: { uid } } }).catch(nullIfMissing);
  }

  /** Resolves when the API ends the watch, which it does after two minutes, and after an `ERROR` event. */
  watch<Resource>(
    path: string,
    from: { labelSelector: string; resourceVersion: string },
    onEvent: (event: WatchEvent<Resource>) => void,
    signal: AbortSignal,
  ) {
    const query = { ...from, watch: 'true', timeoutSeconds: `${WATCH_SECONDS}` };
    return this.bounded(WATCH_SECONDS * 1000 + CALL_MS, async (finished) => {
      const response = await this.send({ method: 'GET', path, query }, AbortSignal.any([signal, finished]));
      const lines = new LineSplitter((line) => onEvent(JSON.parse(line)));
      for await (const piece of response.setEncoding('utf8')) lines.write(piece);
    });
  }

  private call<Result>(call: Call) {
    return this.bounded<Result>(CALL_MS, async (finished) => JSON.parse(await text(await this.send(call, finished))));
  }

  private async bounded<Result>(milliseconds: number, work: (finished: AbortSignal) => Promise<Result>) {
    const finished = new AbortController();
    try {
      return await within(this.clock, milliseconds, work(finished.signal), () => {
        throw new Error(`no answer within ${milliseconds / 1000} seconds`);
      });
    } catch (error) {
      if (error instanceof RunnerUnavailable) throw error;
      throw new RunnerUnavailable('engine_away', storableText(`${this.server}: ${messageOf(error)}`));
    } finally {
      finished.abort();
    }
  }

  private async send({ method, path, query, body }: Call, signal: AbortSignal): Promise<IncomingMessage> {
    const url = new URL(`${this.server}/api/v1/namespaces/${encodeURIComponent(this.namespace)}/${path}`);
    url.search = new URLSearchParams(query).toString();
    const content = body ? JSON.stringify(body) : '';
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(content) };
    const options: RequestOptions = { method, headers, signal };
    await this.config.applyToHTTPSOptions(options);

    const request = (url.protocol === 'http:' ? requestHttp : requestHttps)(url, options);
    // Once the response has begun, a failure reaches its reader as well.
    request.on('error', () => {}).end(content);
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const { statusCode = 0, statusMessage } = response;
    if (statusCode < 300) return response;
    throw new ApiRefusal(statusCode, messageIn(await text(response)) ?? `${statusCode} ${statusMessage}`);
  }
}
