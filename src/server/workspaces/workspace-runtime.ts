import { join } from 'node:path';
import type { Logger } from 'pino';
import { Alarm, type Clock } from '@/common/clock';
import { childEnvironment, type Environment } from '@/common/environment';
import { plainVariables } from '@/domain/repository-variables';
import type { Host } from '@/host/host';
import { justClosed } from './just-closed';
import { Terminal } from './terminal';
import { TerminalTabs } from './terminal-tabs';
import type { WorkspaceActivity } from './workspace-activity';
import type { MadeCheckout } from './workspace-row';

const SETTLE_MS = 150;

export interface WorkspaceRuntimeDeps {
  clock: Clock;
  logger: Logger;
  host: Host;
  activity: WorkspaceActivity;
  env: Environment;
  idleMs: number;
}

/** What runs for an open workspace: its file watcher and its shells. Each starts when someone first needs it. */
export class WorkspaceRuntime {
  private readonly tabsByRepository = new Map<string, TerminalTabs>();
  private readonly closers: (() => Promise<void>)[] = [];
  private readonly idle: Alarm;
  private readonly nextNotice: Alarm;
  private watchers: Promise<PromiseSettledResult<() => Promise<void>>[]> | null = null;
  private isDisposed = false;

  constructor(
    private readonly deps: WorkspaceRuntimeDeps,
    readonly claim: { id: string; generation: number },
    private readonly checkouts: MadeCheckout[],
    private readonly onIdle: () => void,
  ) {
    this.idle = new Alarm(deps.clock);
    this.nextNotice = new Alarm(deps.clock);
    this.touch();
  }

  get hasTerminal() {
    return [...this.tabsByRepository.values()].some((tabs) => tabs.hasRunningShell);
  }

  touch() {
    if (this.isDisposed) return;
    this.idle.set(this.deps.idleMs, () => (this.deps.activity.isEmpty(this.claim.id) ? this.onIdle() : this.touch()));
  }

  async watchFiles() {
    const { activity, logger } = this.deps;
    if (this.isDisposed) return;
    this.watchers ??= Promise.allSettled(
      this.checkouts.map((checkout) => this.deps.host.files.watch(checkout, () => this.noticeChange())),
    );
    const failed = (await this.watchers).find((watcher) => watcher.status === 'rejected');
    if (failed) {
      logger.warn({ err: failed.reason, workspaceId: this.claim.id }, 'Could not watch a workspace');
      activity.tell(this.claim.id, { type: 'unwatched' });
    }
    // For whatever changed before the watch, or this viewer, began.
    this.noticeChange();
  }

  terminals(checkout: MadeCheckout) {
    if (this.isDisposed) throw justClosed();
    const newShell = () =>
      new Terminal(
        (onOutput) => this.startShell(checkout, onOutput),
        () => this.touch(),
      );
    const tabs = this.tabsByRepository.get(checkout.repositoryId) ?? new TerminalTabs(newShell);
    this.tabsByRepository.set(checkout.repositoryId, tabs);
    return tabs;
  }

  /** For whatever else runs in the workspace, and must end when that closes. */
  onDispose(close: () => Promise<void>) {
    if (this.isDisposed) throw justClosed();
    this.closers.push(close);
  }

  async dispose() {
    this.isDisposed = true;
    this.idle.clear();
    this.nextNotice.clear();
    const watchers = (await this.watchers) ?? [];
    await Promise.all([
      ...watchers.map((watcher) => watcher.status === 'fulfilled' && watcher.value()),
      ...this.closers.map((close) => close()),
      ...[...this.tabsByRepository.values()].map((tabs) => tabs.dispose()),
    ]);
  }

  private async startShell(checkout: MadeCheckout, onOutput: (text: string) => void) {
    const { host, env } = this.deps;
    const { projectId, workspace, path, subfolder } = checkout;
    const startFolder = { workspace, path: join(path, subfolder) };
    // A shell is how a person mends a repository in which this fails.
    await host.checkouts.refreshRefs(checkout).catch(() => {});
    return host.terminal(
      {
        projectId,
        workspace,
        purpose: 'terminal',
        argv: [env.SHELL || '/bin/sh'],
        cwd: (await host.files.exists(startFolder)) ? startFolder.path : path,
        env: { ...childEnvironment(env), ...plainVariables([checkout]) },
      },
      onOutput,
    );
  }

  private noticeChange() {
    if (this.isDisposed || this.nextNotice.isSet) return;
    this.nextNotice.set(SETTLE_MS, () => this.deps.activity.tell(this.claim.id, { type: 'files_changed' }));
  }
}
