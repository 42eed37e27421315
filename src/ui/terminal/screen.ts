import '@xterm/xterm/css/xterm.css';
import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import { limits } from '@/domain/limits';
import type { TerminalFrame } from '@/domain/workspace';
import { isTerminalReply } from './replies';

export interface ScreenEvents {
  send(keys: { data: string; size: { cols: number; rows: number } }): Promise<unknown>;
  onError(error: unknown): void;
  /** May change typed text before it is sent, as the key row's Ctrl does. */
  filter(data: string): string;
}

function themeOf(box: HTMLElement) {
  const { color, backgroundColor: background } = getComputedStyle(box);
  return { background, foreground: color, cursor: color, cursorAccent: background, selectionBackground: '#8688ff55' };
}

/** An xterm joined to a program on the server. */
export class Screen {
  private readonly xterm: Terminal;
  private readonly resizes: ResizeObserver;
  private unsent = '';
  private isSizeDue = false;
  private isSending = false;
  private replays = 0;
  private readonly darkScheme = matchMedia('(prefers-color-scheme: dark)');

  constructor(
    box: HTMLElement,
    private readonly events: ScreenEvents,
  ) {
    this.xterm = new Terminal({
      fontFamily: getComputedStyle(box).fontFamily,
      fontSize: 12.5,
      lineHeight: 1.25,
      scrollback: 5000,
      minimumContrastRatio: 4.5,
      theme: themeOf(box),
    });
    this.darkScheme.onchange = () => {
      this.xterm.options.theme = themeOf(box);
    };
    const fit = new FitAddon();
    this.xterm.loadAddon(fit);
    this.xterm.open(box);
    // The browser gets Shift+Tab, as the keyboard's way out, and Tab too when there is no shell to take it.
    this.xterm.attachCustomKeyEventHandler(
      ({ key, shiftKey }) => !(key === 'Tab' && (shiftKey || this.xterm.options.disableStdin)),
    );
    // Replayed output can hold old questions to the terminal, which must not be answered again.
    this.xterm.onData((data) => {
      if (this.replays === 0 || !isTerminalReply(data)) this.type(events.filter(data));
    });
    this.xterm.onResize(() => this.type(''));
    this.resizes = new ResizeObserver(() => fit.fit());
    this.resizes.observe(box);
  }

  set enabled(enabled: boolean) {
    this.xterm.options.disableStdin = !enabled;
    if (enabled) this.type('');
  }

  show({ text, reset }: Extract<TerminalFrame, { type: 'output' }>) {
    if (!reset) return this.xterm.write(text);
    this.replays++;
    this.xterm.reset();
    this.xterm.write(text, () => this.replays--);
  }

  /** The shell takes the size of whoever typed or resized last. */
  type(data: string) {
    if (this.xterm.options.disableStdin) return;
    this.unsent += data;
    this.isSizeDue = true;
    if (!this.isSending) void this.send();
  }

  /** An arrow key's code depends on the mode that the running program asked for. */
  arrow(letter: string) {
    return `\x1b${this.xterm.modes.applicationCursorKeysMode ? 'O' : '['}${letter}`;
  }

  focus() {
    this.xterm.focus();
  }

  dispose() {
    this.resizes.disconnect();
    this.darkScheme.onchange = null;
    this.xterm.dispose();
  }

  /** One call at a time, so that keys arrive in order. After a failure the rest is dropped, not typed later by surprise. */
  private async send() {
    this.isSending = true;
    try {
      while (this.unsent || this.isSizeDue) {
        const data = this.unsent.slice(0, limits.promptCharacters);
        this.unsent = this.unsent.slice(data.length);
        this.isSizeDue = false;
        await this.events.send({
          data,
          size: { cols: this.xterm.cols, rows: Math.max(2, this.xterm.rows) },
        });
      }
    } catch (error) {
      this.unsent = '';
      this.events.onError(error);
    }
    this.isSending = false;
  }
}
