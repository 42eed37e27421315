import { EventEmitter, once } from 'node:events';
import { newId } from '@/common/id';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { TerminalTab, TerminalTabsFrame } from '@/domain/workspace';
import { justClosed } from './just-closed';
import type { Terminal } from './terminal';

interface Tab extends TerminalTab {
  /** Started when someone first opens the tab. */
  shell?: Terminal;
  requestKey?: string;
}

/** The terminals of one checkout, which everyone shares. There is always at least one. */
export class TerminalTabs {
  private readonly changes = new EventEmitter().setMaxListeners(0);
  /** Replaced by each change, so that a follower can tell whether it has the latest. */
  private tabs: Tab[] = [];
  /** Settles once the shells of closed tabs are gone. */
  private closedShells: Promise<unknown> = Promise.resolve();
  private isDisposed = false;

  constructor(private readonly startShell: () => Terminal) {
    this.add({});
  }

  get hasRunningShell() {
    return this.tabs.some(({ shell }) => shell && !shell.hasExited);
  }

  /** Without an id, the first tab's. One that has exited stays, with its last output, until it is restarted. */
  shell(id: string | undefined, { restart = false } = {}) {
    const tab = this.find(id);
    if (!tab.shell || (restart && tab.shell.hasExited)) tab.shell = this.startShell();
    return tab.shell;
  }

  add({ name, requestKey }: { name?: string; requestKey?: string }) {
    const repeated = requestKey && this.tabs.find((tab) => tab.requestKey === requestKey);
    if (repeated) return shown(repeated);
    if (this.tabs.length >= limits.terminals)
      throw new AppError('precondition', phrase`At most ${limits.terminals} terminals can be open. Close one first.`);
    const number = (this.tabs.at(-1)?.number ?? 0) + 1;
    const tab = { id: newId('terminal'), number, name: name ?? null, requestKey };
    this.replace([...this.tabs, tab]);
    return shown(tab);
  }

  rename(id: string, name: string) {
    this.find(id).name = name;
    this.replace([...this.tabs]);
  }

  /** Closing one that is gone already does nothing. */
  async close(id: string) {
    const shell = this.tabs.find((tab) => tab.id === id)?.shell;
    this.replace(this.tabs.filter((tab) => tab.id !== id));
    if (this.tabs.length === 0) this.add({});
    this.closedShells = Promise.allSettled([this.closedShells, shell?.close()]);
    await this.closedShells;
  }

  async *follow(signal: AbortSignal): AsyncGenerator<TerminalTabsFrame> {
    while (!this.isDisposed) {
      const sent = this.tabs;
      yield { type: 'terminals', terminals: sent.map(shown) };
      if (sent === this.tabs && !this.isDisposed) await once(this.changes, 'change', { signal });
    }
    // The panel then follows again, and gets the tabs of the workspace as it is opened next.
    throw justClosed();
  }

  async dispose() {
    this.isDisposed = true;
    this.changes.emit('change');
    await Promise.all([this.closedShells, ...this.tabs.map(({ shell }) => shell?.close())]);
  }

  private find(id: string | undefined) {
    const tab = this.tabs.find((tab) => id === undefined || tab.id === id);
    if (!tab) throw new AppError('not_found', phrase`That terminal was closed.`);
    return tab;
  }

  private replace(tabs: Tab[]) {
    this.tabs = tabs;
    this.changes.emit('change');
  }
}

const shown = ({ id, number, name }: Tab): TerminalTab => ({ id, number, name });
