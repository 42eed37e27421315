import { finished } from 'node:stream/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { Alarm, type Clock, systemClock, within } from '@/common/clock';
import { newId } from '@/common/id';
import { messageOf } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { PreviewFailure, PreviewStatus } from '@/domain/preview';
import type { HostServer } from '@/host/host';

const PROBE_MS = 100;
const DRAIN_MS = 1000;

interface RunEvents {
  onStatus(status: PreviewStatus): void;
  onOutput(text: string): void;
}

/** One start of a preview command. After `end`, it reports nothing more. */
export class PreviewRun {
  /** Settles once the command is gone. */
  readonly ended: Promise<void>;
  private readonly server: Promise<HostServer>;
  private readonly deadline: Alarm;
  private hasListened = false;
  private isOver = false;

  constructor(
    clock: Clock,
    launch: () => Promise<HostServer>,
    private readonly events: RunEvents,
  ) {
    this.deadline = new Alarm(clock);
    this.server = launch();
    this.ended = this.server
      .then((server) => this.supervise(server))
      .catch((error) => {
        this.print(`${messageOf(error)}\n`);
        this.fail({ cause: 'not_started' });
      });
  }

  /** Once the command is gone, its port may be any other program's. */
  async connect() {
    if (this.isOver || !this.hasListened) throw new Error('The preview is not running.');
    const server = await this.server;
    return { stream: await server.connect(), port: server.port };
  }

  async end() {
    this.isOver = true;
    this.deadline.clear();
    await (await this.server.catch(() => null))?.end();
    await this.ended;
  }

  private async supervise(server: HostServer) {
    // Standard input stays open, because Vite and others exit when it ends.
    const pipes = [server.stdout, server.stderr];
    for (const pipe of pipes) pipe.setEncoding('utf8').on('data', (text: string) => this.print(text));
    if (!this.isOver) void this.awaitListening(server);
    const code = await server.exited;
    // A child that left the group can hold the pipes open.
    await within(systemClock, DRAIN_MS, Promise.allSettled(pipes.map((pipe) => finished(pipe))), () => []);
    this.fail({ cause: 'exited', code, hadListened: this.hasListened });
  }

  private async awaitListening(server: HostServer) {
    const { port } = server;
    this.deadline.set(limits.previewStartMinutes * 60_000, () => this.fail({ cause: 'never_listened', port }));
    this.events.onStatus({ state: 'starting', port });
    while (!this.isOver) {
      const probe = await server.connect().catch(() => null);
      probe?.destroy();
      if (probe && !this.isOver) {
        this.deadline.clear();
        this.hasListened = true;
        this.events.onStatus({ state: 'running', run: newId('preview') });
        return;
      }
      await pause(PROBE_MS);
    }
  }

  private print(text: string) {
    if (!this.isOver) this.events.onOutput(text);
  }

  private fail(failure: PreviewFailure) {
    if (this.isOver) return;
    this.isOver = true;
    this.deadline.clear();
    this.events.onStatus({ state: 'failed', failure });
  }
}
