import { once } from 'node:events';
import { Alarm, within } from '@/common/clock';
import { newId } from '@/common/id';
import { newSecret } from '@/common/secret';
import { limits } from '@/domain/limits';
import { CONTAINER_VOLUME, type Placement, RUNNER_SERVER_VARIABLE, RUNNER_TOKEN_VARIABLE } from '@/domain/runner';
import { RunnerUnavailable } from '@/domain/runner-failure';
import { RemoteRunner } from '../remote/remote-runner';
import type { ConnectionDeps } from '../remote/runner-connection';
import type { ContainerEngine, ContainerSpec } from './engine';
import { containerPrefixOf, isForChecks, volumeOf } from './names';

/** Before each further attempt at a start that found no room, or no engine. */
const RETRY_PAUSES_MS = [1000, 3000, 6000];
const WAITING_CHECK_MS = 15_000;
/** A cluster may first add a node, and then pull a large image. */
const LONGEST_START_MS = 10 * 60_000;

/** Only the gap between two runs of one series need be bridged. */
const CHECKS_IDLE_MS = 20_000;

export type ContainerPlacement = Extract<Placement, { kind: 'container' }>;

interface ContainerContext extends ConnectionDeps {
  engine: Promise<ContainerEngine>;
  serverUrl: string;
  idleMs: number;
}

/** `cause` is null if it was only idle, or no longer wanted. */
type OnEnd = (cause: RunnerUnavailable | null) => void;

export async function removeContainersOf(engine: ContainerEngine, { id }: ContainerPlacement) {
  const prefix = containerPrefixOf(id);
  for (const name of await engine.list()) if (name.startsWith(prefix)) await engine.remove(name);
}

/** One container, from its start to its end. A workspace's next one gets the same volume, and a new name and token. */
export class Container {
  readonly name: string;
  readonly token = newSecret();
  readonly runner: RemoteRunner;
  /** Those who wait for the start, and are told why it takes long. */
  readonly logs = new Set<(text: string) => void>();
  private readonly idle: Alarm;
  private readonly ending = new AbortController();
  private hasConnected = false;

  constructor(
    private readonly context: ContainerContext,
    readonly placement: ContainerPlacement,
    private readonly onEnd: OnEnd,
  ) {
    this.name = `${containerPrefixOf(placement.id)}${newId('').slice(-6)}`;
    this.idle = new Alarm(context.clock);
    const onUse = (isIdle: boolean) => (isIdle ? this.waitToStop() : this.idle.clear());
    this.runner = new RemoteRunner(
      { ...context, answerMinutes: limits.sandboxedGitMinutes },
      {
        onConnect: () => {
          this.hasConnected = true;
          onUse(true);
        },
        onChange() {},
        onUse,
        onClose: (cause) => this.fail(cause),
      },
    );
    this.start().catch((error) => this.fail(error));
  }

  /** Someone is about to use it. */
  touch() {
    if (this.idle.isSet) this.waitToStop();
  }

  stop(cause = new RunnerUnavailable('container_failed', 'It was removed.')) {
    if (this.finish(cause)) this.onEnd(null);
  }

  private waitToStop() {
    this.idle.set(isForChecks(this.placement.id) ? CHECKS_IDLE_MS : this.context.idleMs, () => this.stop());
  }

  private fail(error: unknown) {
    let cause = error instanceof RunnerUnavailable ? error : new RunnerUnavailable('container_failed', String(error));
    // Its files are on its volume, so another container goes on where it stopped.
    if (cause.reason === 'runner_lost') cause = new RunnerUnavailable('container_failed', cause.detail);
    if (this.finish(cause)) this.onEnd(this.hasConnected ? cause : null);
  }

  /** Returns false if it had ended already. */
  private finish(cause: RunnerUnavailable) {
    if (this.ending.signal.aborted) return false;
    this.ending.abort(cause);
    this.idle.clear();
    this.runner.retire(cause);
    return true;
  }

  private async start() {
    const engine = await this.context.engine;
    const { ended } = await this.startWithRetries(engine);
    void ended.then((cause) => this.fail(cause));

    const connected = this.runner.connected().then(() => true);
    connected.catch(() => {});
    let why: RunnerUnavailable | null = null;
    for (let waited = 0; waited < LONGEST_START_MS; waited += WAITING_CHECK_MS) {
      if (await within(this.context.clock, WAITING_CHECK_MS, connected, () => false)) return;
      why = this.tellIfNew(await engine.whyWaiting(this.name).catch(() => why), why);
    }
    const minutes = LONGEST_START_MS / 60_000;
    throw why ?? new RunnerUnavailable('container_failed', `It did not connect within ${minutes} minutes.`);
  }

  private async startWithRetries(engine: ContainerEngine) {
    const { signal } = this.ending;
    let earlier: RunnerUnavailable | null = null;
    for (let attempt = 0; ; attempt++) {
      try {
        // Two must never share the volume.
        await removeContainersOf(engine, this.placement);
        signal.throwIfAborted();
        return await engine.start(this.spec(), signal);
      } catch (error) {
        const mayPass = error instanceof RunnerUnavailable && ['engine_away', 'quota_full'].includes(error.reason);
        const pause = RETRY_PAUSES_MS[attempt];
        if (!mayPass || pause === undefined) throw error;
        earlier = this.tellIfNew(error, earlier);
        await within(this.context.clock, pause, once(signal, 'abort'), () => []);
        signal.throwIfAborted();
      }
    }
  }

  private tellIfNew(why: RunnerUnavailable | null, earlier: RunnerUnavailable | null) {
    if (why && why.message !== earlier?.message) for (const log of this.logs) log(`Waiting. ${why.message}\n`);
    return why;
  }

  private spec(): ContainerSpec {
    const { id, image, cpus, memoryMegabytes } = this.placement;
    return {
      name: this.name,
      image,
      cpus,
      memoryMegabytes,
      command: ['taskproof', 'runner', '--container'],
      env: {
        HOME: `${CONTAINER_VOLUME}/home`,
        [RUNNER_SERVER_VARIABLE]: this.context.serverUrl,
        [RUNNER_TOKEN_VARIABLE]: this.token,
      },
      volume: volumeOf(id),
    };
  }
}
