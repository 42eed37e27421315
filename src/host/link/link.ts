import type { WebSocket } from 'ws';
import { Alarm, type Clock } from '@/common/clock';

/** A long message travels in pieces, so that a slow line still shows signs of life. */
export const FRAME_BYTES = 256 * 1024;
const LONGEST_MESSAGE_BYTES = 200_000_000;
export const HEARTBEAT_MS = 2500;
/** A socket that has been silent for this many heartbeats is given up. */
export const SILENT_HEARTBEATS = 4;
const CONFIRM_AFTER_BYTES = 1024 * 1024;
/** About what keeping a frame costs besides its bytes. */
const FRAME_COST_BYTES = 200;

const LAST_PIECE = 0;
const MORE_PIECES = 1;

interface LinkListener {
  onMessage(message: Uint8Array): void;
  /** The socket is gone. Whatever is sent waits for the next. */
  onDetached(closeCode: number): void;
  /** The other end broke the rules, and the link must be closed. */
  onViolation(cause: string): void;
}

/**
 * Carries messages between the server and a runner, in order and exactly once, over one socket after another. Each end
 * keeps the frames that it has sent until the other confirms them, and sends the rest again on the next socket. A text
 * frame is that confirmation, a count of frames, and is also the heartbeat.
 */
export class Link {
  /** How many frames have arrived, over all sockets. */
  received = 0;
  private confirmed = 0;
  private readonly unconfirmed: Buffer[] = [];
  private unconfirmedBytes = 0;
  private pieces: Buffer[] = [];
  private bytesSinceConfirming = 0;
  private silentHeartbeats = 0;
  private socket: WebSocket | null = null;
  private readonly heartbeat: Alarm;

  constructor(
    clock: Clock,
    private readonly listener: LinkListener,
    /** Bounds the memory that an end which never confirms can take. */
    private readonly mostUnconfirmedBytes = Infinity,
  ) {
    this.heartbeat = new Alarm(clock);
  }

  get isAttached() {
    return this.socket !== null;
  }

  send(message: Uint8Array) {
    for (let start = 0; start < message.length; start += FRAME_BYTES) {
      const end = start + FRAME_BYTES;
      const mark = end < message.length ? MORE_PIECES : LAST_PIECE;
      const frame = Buffer.concat([Uint8Array.of(mark), message.subarray(start, end)]);
      this.unconfirmed.push(frame);
      this.unconfirmedBytes += frame.length + FRAME_COST_BYTES;
      this.socket?.send(frame);
    }
    if (this.unconfirmedBytes > this.mostUnconfirmedBytes) this.listener.onViolation('it left too much unconfirmed');
  }

  /** `receivedThere` is the other end's `received`, as it told it on this socket. */
  attach(socket: WebSocket, receivedThere: number) {
    this.detach();
    this.socket = socket;
    socket.on('message', (data: Buffer, isBinary) => {
      if (this.socket !== socket) return;
      this.silentHeartbeats = 0;
      if (isBinary) this.receive(data);
      else this.forgetConfirmed(Number(data.toString()));
    });
    socket.on('close', (code) => {
      if (this.socket !== socket) return;
      this.detach();
      this.listener.onDetached(code);
    });
    this.silentHeartbeats = 0;
    this.beat();
    this.forgetConfirmed(receivedThere);
    for (const frame of this.unconfirmed) this.socket?.send(frame);
  }

  /** With a code, the other end is told it. The listener is not called. */
  detach(closeCode?: number) {
    const { socket } = this;
    this.socket = null;
    this.heartbeat.clear();
    if (closeCode) socket?.close(closeCode);
    else socket?.terminate();
  }

  private beat() {
    this.heartbeat.set(HEARTBEAT_MS, () => {
      if (++this.silentHeartbeats > SILENT_HEARTBEATS) return this.socket?.terminate();
      this.confirm();
      this.beat();
    });
  }

  private confirm() {
    this.bytesSinceConfirming = 0;
    this.socket?.send(String(this.received));
  }

  private forgetConfirmed(count: number) {
    const newly = count - this.confirmed;
    if (!Number.isInteger(newly) || newly < 0 || newly > this.unconfirmed.length) {
      return this.listener.onViolation('it confirmed frames that were not sent');
    }
    for (const frame of this.unconfirmed.splice(0, newly)) this.unconfirmedBytes -= frame.length + FRAME_COST_BYTES;
    this.confirmed = count;
  }

  private receive(frame: Buffer) {
    this.received++;
    this.bytesSinceConfirming += frame.length;
    if (this.bytesSinceConfirming > CONFIRM_AFTER_BYTES) this.confirm();
    this.pieces.push(frame.subarray(1));
    if (this.pieces.length * FRAME_BYTES > LONGEST_MESSAGE_BYTES) {
      return this.listener.onViolation('it sent too much at once');
    }
    if (frame[0] === MORE_PIECES) return;
    const message = Buffer.concat(this.pieces);
    this.pieces = [];
    this.listener.onMessage(message);
  }
}
