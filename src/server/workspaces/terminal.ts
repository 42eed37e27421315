import { EventEmitter, once } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { limits } from '@/domain/limits';
import type { TerminalFrame } from '@/domain/workspace';
import type { HostTerminal } from '@/host/host';
import type { FollowOptions } from '../live/follow';

const FRAME_MS = 16;
const FLOOD_CHARACTERS = 32_000;

/** One shell, shared by everyone who has it open, with the end of its output kept for those who come later. */
export class Terminal {
  hasExited = false;
  private readonly changes = new EventEmitter().setMaxListeners(0);
  private readonly shell: Promise<HostTerminal>;
  private scrollback = '';
  private sinceRest = 0;
  /** Counts characters. It starts from the clock, so that a cursor from an earlier shell falls outside this one's. */
  private end = Date.now() * 100;

  constructor(
    start: (onOutput: (text: string) => void) => Promise<HostTerminal>,
    private readonly onActivity: () => void,
  ) {
    this.shell = start((text) => this.record(text));
    void this.shell
      .then(({ exited }) => exited)
      .catch((error) => this.record(`${error.message}\r\n`))
      .then(() => {
        this.hasExited = true;
        this.changes.emit('change');
      });
  }

  async type(data: string, size?: { cols: number; rows: number }) {
    const { pty } = await this.shell;
    if (this.hasExited) return;
    if (size) pty.resize(size.cols, size.rows);
    if (data) pty.write(data);
  }

  /** Output from the cursor on; if that is no longer kept, the scrollback. Nothing is buffered for a slow reader. */
  async *follow({ cursor = -1, signal }: FollowOptions): AsyncGenerator<TerminalFrame> {
    while (cursor !== this.end || !this.hasExited) {
      if (cursor === this.end) {
        await once(this.changes, 'change', { signal });
        continue;
      }
      const start = this.end - this.scrollback.length;
      const reset = cursor < start || cursor > this.end;
      const text = this.scrollback.slice(reset ? 0 : cursor - start);
      cursor = this.end;
      yield { type: 'output', cursor, text, reset };
      await pause(FRAME_MS, null, { signal });
    }
    yield { type: 'exit' };
  }

  async close() {
    await (await this.shell.catch(() => null))?.end();
  }

  private record(text: string) {
    this.end += text.length;
    this.scrollback += text;
    if (this.scrollback.length > 2 * limits.scrollbackCharacters)
      this.scrollback = this.scrollback.slice(-limits.scrollbackCharacters);
    this.changes.emit('change');
    this.onActivity();

    // A program that floods its terminal is made to wait, as a real one would make it.
    this.sinceRest += text.length;
    if (this.sinceRest < FLOOD_CHARACTERS) return;
    this.sinceRest = 0;
    void this.shell.then(async ({ pty }) => {
      pty.pause();
      await pause(FRAME_MS);
      pty.resume();
    });
  }
}
