import { Duplex } from 'node:stream';

/** How far a writer may be ahead of its reader. So one slow reader holds up no other stream of the link. */
export const WINDOW_BYTES = 1024 * 1024;
const PIECE_BYTES = WINDOW_BYTES / 8;

interface StreamSender {
  data(bytes: Uint8Array): void;
  end(): void;
  taken(count: number): void;
}

/** One end of a byte stream within a call. When the call is over, reading ends and writing is dropped. */
export class CallStream extends Duplex {
  private sentUntaken = 0;
  private receivedUntaken = 0;
  private continueWriting: (() => void) | null = null;
  private hasEnded = false;
  private isCallOver = false;

  constructor(private readonly sender: StreamSender) {
    super();
  }

  receiveData(bytes: Uint8Array) {
    this.receivedUntaken += bytes.length;
    if (this.receivedUntaken > WINDOW_BYTES + PIECE_BYTES) throw new Error('it sent more than was read');
    if (this.hasEnded || this.destroyed || this.push(bytes)) this._read();
  }

  receiveEnd() {
    if (!this.hasEnded) this.push(null);
    this.hasEnded = true;
  }

  receiveTaken(count: number) {
    this.sentUntaken -= count;
    this.continueWriting?.();
  }

  closeWithCall() {
    this.isCallOver = true;
    this.receiveEnd();
    this.continueWriting?.();
  }

  override _read() {
    if (this.receivedUntaken < WINDOW_BYTES / 4) return;
    this.sender.taken(this.receivedUntaken);
    this.receivedUntaken = 0;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void) {
    let start = 0;
    this.continueWriting = () => {
      while (start < chunk.length && !this.isCallOver) {
        if (this.sentUntaken >= WINDOW_BYTES) return;
        const piece = chunk.subarray(start, start + PIECE_BYTES);
        start += piece.length;
        this.sentUntaken += piece.length;
        this.sender.data(piece);
      }
      this.continueWriting = null;
      done();
    };
    this.continueWriting();
  }

  override _final(done: () => void) {
    this.sender.end();
    done();
  }

  /** What still arrives is dropped, so the writer must not be left waiting. */
  override _destroy(error: Error | null, done: (error: Error | null) => void) {
    this._read();
    if (!this.writableFinished) this.sender.end();
    done(error);
  }
}
