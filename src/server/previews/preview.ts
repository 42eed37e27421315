import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { Alarm, type Clock } from '@/common/clock';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';
import type { PreviewFrame, PreviewStatus } from '@/domain/preview';
import type { HostServer } from '@/host/host';
import { justClosed } from '../workspaces/just-closed';
import type { PreviewOrigin, PreviewOrigins } from './preview-origins';
import { PreviewRun } from './preview-run';

const FRAME_MS = 100;

interface PreviewDeps {
  clock: Clock;
  idleMs: number;
  origins: PreviewOrigins;
  /** Keeps the workspace open until the returned function is called. */
  markInUse(): () => void;
}

export interface PreviewCommand {
  line: string;
  launch(): Promise<HostServer>;
}

/** The app of one checkout, shared by everyone who looks at it. */
export class Preview {
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly idle: Alarm;
  private status: PreviewStatus = { state: 'stopped', wasIdle: false };
  private log = '';
  private revision = 0;
  private followers = 0;
  private isClosed = false;
  private run: PreviewRun | null = null;
  /** Settles once every earlier run is gone. */
  private earlierRuns: Promise<unknown> = Promise.resolve();
  /** It outlasts a restart and a failure, so that a tab of its own only has to reload. */
  private origin: Promise<PreviewOrigin> | null = null;
  private lastRestartKey: string | undefined;

  constructor(private readonly deps: PreviewDeps) {
    this.idle = new Alarm(deps.clock);
  }

  /** Whoever starts one that is under way joins it. */
  start(command: PreviewCommand) {
    if (!this.run) this.restart(command);
  }

  restart({ line, launch }: PreviewCommand, requestKey?: string) {
    if (this.isClosed) throw justClosed();
    if (requestKey !== undefined && requestKey === this.lastRestartKey) return;
    this.lastRestartKey = requestKey;
    this.endRun();
    // Two at once would fight over the app's lock files and caches.
    const { earlierRuns } = this;
    this.run = new PreviewRun(this.deps.clock, () => earlierRuns.then(launch), {
      onStatus: (status) => this.enter(status),
      onOutput: (text) => this.record(text),
    });
    void this.run.ended.then(this.deps.markInUse());
    this.log = `$ ${line}\n`;
    this.enter({ state: 'starting', port: null });
    this.touch();
  }

  async stop({ wasIdle = false } = {}) {
    const { origin } = this;
    this.origin = null;
    this.idle.clear();
    this.endRun();
    this.enter({ state: 'stopped', wasIdle });
    (await origin?.catch(() => null))?.close();
    await this.earlierRuns;
  }

  close() {
    this.isClosed = true;
    return this.stop();
  }

  async requireOrigin() {
    if (!this.run) throw new AppError('precondition', phrase`The preview is not running. Start it first.`);
    this.origin ??= this.deps.origins
      .open(() => this.connect())
      .catch((error) => {
        this.origin = null;
        throw error;
      });
    return this.origin;
  }

  /** A slow reader gets only the latest state. */
  async *follow(signal: AbortSignal): AsyncGenerator<PreviewFrame> {
    let sent = -1;
    this.followers++;
    try {
      while (sent !== this.revision || !this.isClosed) {
        if (sent === this.revision) await once(this.changes, 'change', { signal });
        sent = this.revision;
        yield { type: 'preview', status: this.status, log: stripVTControlCharacters(this.log) };
        await pause(FRAME_MS, null, { signal });
      }
      // The panel then follows again, and gets the preview of the workspace as it is opened next.
      throw justClosed();
    } finally {
      this.followers--;
      if (this.idle.isSet) this.touch();
    }
  }

  private async connect() {
    if (!this.run) throw new Error('The preview is not running.');
    this.touch();
    return this.run.connect();
  }

  private touch() {
    this.idle.set(this.deps.idleMs, () => {
      if (this.followers > 0) this.touch();
      else if (this.run) void this.stop({ wasIdle: true });
    });
  }

  private endRun() {
    if (this.run) this.earlierRuns = Promise.allSettled([this.earlierRuns, this.run.end()]);
    this.run = null;
  }

  private enter(status: PreviewStatus) {
    if (status.state === 'failed') this.endRun();
    this.status = status;
    this.announce();
  }

  private record(text: string) {
    this.log = (this.log + text).slice(-limits.previewLogCharacters);
    this.announce();
  }

  private announce() {
    this.revision++;
    this.changes.emit('change');
  }
}
