import type { Logger } from 'pino';
import { Alarm } from '@/common/clock';
import { KeyedQueue } from '@/common/keyed-queue';
import { digest } from '@/common/secret';
import type { ContainerEngineKind } from '@/domain/runner';
import { RunnerUnavailable, serverStopping } from '@/domain/runner-failure';
import type { ConnectionDeps } from '../remote/runner-connection';
import { Container, type ContainerPlacement, removeContainersOf } from './container';
import type { ContainerEngine, EngineOptions } from './engine';
import { isForChecks, volumeOf } from './names';
import { openEngine } from './open-engine';

const TIDY_AGAIN_MS = 30_000;

export interface ContainerSetup extends Omit<EngineOptions, 'clock'> {
  engine: ContainerEngineKind;
  /** Where a container reaches the server. */
  serverUrl: string;
}

export interface ContainerDeps extends ConnectionDeps {
  logger: Logger;
  idleMs: number;
  /** Left out, no workspace can have a container. */
  containers?: ContainerSetup;
}

/** Starts a workspace's container when that is needed, and removes every other one of this server's. */
export class Containers {
  /** By placement. */
  private readonly live = new Map<string, Container>();
  private readonly byTokenHash = new Map<string, Container>();
  private readonly tidying = new KeyedQueue();
  private readonly nextTidy: Alarm;
  private opened: Promise<ContainerEngine> | undefined;
  private isStopping = false;

  constructor(
    private readonly deps: ContainerDeps,
    private readonly onLost: (id: string, cause: RunnerUnavailable) => void,
  ) {
    this.nextTidy = new Alarm(deps.clock);
  }

  describe() {
    const { containers } = this.deps;
    return containers ? { engine: containers.engine, running: this.live.size } : null;
  }

  runnerOf(id: string) {
    return this.live.get(id)?.runner;
  }

  findByToken(token: string) {
    return this.byTokenHash.get(digest(token))?.placement.id ?? null;
  }

  async connectionTo(placement: ContainerPlacement, log?: (text: string) => void) {
    const container = this.live.get(placement.id) ?? this.start(placement);
    container.touch();
    if (log) container.logs.add(log);
    return container.runner.connected().finally(() => log && container.logs.delete(log));
  }

  /** Removes a workspace's containers. Its volume stays. */
  stop(placement: ContainerPlacement) {
    for (const [id, container] of this.live) if (id === placement.id || isForChecks(id, placement.id)) container.stop();
  }

  async removeWithVolume(placement: ContainerPlacement) {
    this.stop(placement);
    const engine = await this.engine();
    // A volume that is in use cannot be removed.
    await removeContainersOf(engine, placement);
    const volume = volumeOf(placement.id);
    if (volume) await engine.removeVolume(volume);
  }

  /** Removes the containers that have ended, and those that an earlier server left. Nothing is adopted. */
  async tidy() {
    if (!this.deps.containers) return;
    try {
      await this.tidying.runOrJoin('all', async () => {
        const engine = await this.engine();
        const names = await engine.list();
        const wanted = new Set([...this.live.values()].map(({ name }) => name));
        await Promise.all(names.filter((name) => !wanted.has(name)).map((name) => engine.remove(name)));
      });
    } catch (error) {
      this.deps.logger.warn({ err: error }, 'Containers that are no longer used could not be removed yet');
      if (!this.isStopping) this.nextTidy.set(TIDY_AGAIN_MS, () => void this.tidy());
    }
  }

  stopWaiting() {
    this.isStopping = true;
    this.nextTidy.clear();
    for (const container of this.live.values()) {
      if (!container.runner.connection?.isAttached) container.stop(serverStopping());
    }
  }

  async close() {
    this.stopWaiting();
    for (const container of this.live.values()) container.stop(serverStopping());
    await this.tidy();
    (await this.opened?.catch(() => null))?.close();
  }

  /** An engine that could not be opened, for want of its settings, is tried again when it is next needed. */
  private async engine() {
    const { containers, clock } = this.deps;
    if (!containers) throw new RunnerUnavailable('no_engine');
    this.opened ??= openEngine(containers.engine, { ...containers, clock });
    return this.opened.catch((error) => {
      this.opened = undefined;
      throw error;
    });
  }

  private start(placement: ContainerPlacement) {
    const { containers } = this.deps;
    if (!containers) throw new RunnerUnavailable('no_engine');
    if (this.isStopping) throw serverStopping();
    const context = { ...this.deps, engine: this.engine(), serverUrl: containers.serverUrl };
    const container: Container = new Container(context, placement, (cause) => {
      this.live.delete(placement.id);
      this.byTokenHash.delete(digest(container.token));
      if (cause) this.deps.logger.warn({ container: container.name, cause: cause.message }, 'A container was lost');
      if (cause && !isForChecks(placement.id)) this.onLost(placement.id, cause);
      if (!this.isStopping) void this.tidy();
    });
    this.live.set(placement.id, container);
    this.byTokenHash.set(digest(container.token), container);
    return container;
  }
}
