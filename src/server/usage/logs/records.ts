import { Decompress } from 'fzstd';
import { limits } from '@/domain/limits';
import { readChunks } from './files';
import type { Fields } from './values';

const NEWLINE = 0x0a;
const OPEN = 0x7b;
const CLOSE = 0x7d;

/** Small enough to stay in the processor's cache between the read and the searches. */
const chunk = Buffer.allocUnsafe(128 * 1024);

/** `position` is where the line begins. A visitor that throws makes its line malformed. */
export type Visitor = (record: Fields, position: number) => void;

/** Scans a whole file, and returns how many lines were malformed. */
export function readRecords(path: string, words: string[], visit: Visitor) {
  const lines = new LineScanner(words, visit);
  pushFile(path, lines);
  return lines.end();
}

/** Gives the scanner the file from its offset on. A compressed file can only be read from its start. */
export function pushFile(path: string, lines: LineScanner) {
  if (!path.endsWith('.zst')) return readChunks(path, lines.offset, chunk, (bytes) => lines.push(bytes));
  const zstd = new Decompress((bytes) => lines.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
  readChunks(path, 0, chunk, (bytes) => zstd.push(Uint8Array.from(bytes)));
  zstd.push(new Uint8Array(), true);
}

/**
 * Visits the JSON lines that hold one of the words. Other lines, which are most of a log, are not decoded: they count
 * as malformed only if they are not enclosed in braces.
 */
export class LineScanner {
  /** Where the last whole line ended. */
  offset: number;
  malformedLines: number;
  private readonly words: Buffer[];
  /** The start of a line that the next chunk goes on with. It is dropped once it is too long. */
  private pieces: Buffer[] = [];
  private carried = 0;

  constructor(
    words: string[],
    private readonly visit: Visitor,
    from = { offset: 0, malformedLines: 0 },
  ) {
    this.offset = from.offset;
    this.malformedLines = from.malformedLines;
    this.words = words.map((word) => Buffer.from(word));
  }

  push(bytes: Buffer) {
    const firstEnd = bytes.indexOf(NEWLINE) + 1;
    if (firstEnd === 0) return this.carry(bytes);
    const lastEnd = bytes.lastIndexOf(NEWLINE) + 1;
    this.carry(bytes.subarray(0, firstEnd));
    this.flush();
    this.scan(bytes.subarray(0, lastEnd), firstEnd);
    this.carry(bytes.subarray(lastEnd));
  }

  /** A last line without its newline counts if it is whole. If not, it is still being written, which is no fault. */
  end() {
    const { malformedLines, carried } = this;
    this.carry(Buffer.of(NEWLINE));
    this.flush();
    return carried > limits.logLineBytes ? this.malformedLines : malformedLines;
  }

  private carry(bytes: Buffer) {
    this.carried += bytes.length;
    if (this.carried > limits.logLineBytes) this.pieces = [];
    else this.pieces.push(Buffer.from(bytes));
  }

  private flush() {
    if (this.carried > limits.logLineBytes) {
      this.malformedLines++;
      this.offset += this.carried;
    } else this.scan(Buffer.concat(this.pieces), 0);
    this.pieces = [];
    this.carried = 0;
  }

  private scan(bytes: Buffer, from: number) {
    const searches = this.words.map((word) => ({ word, next: bytes.indexOf(word, from) }));
    let start = from;
    while (start < bytes.length) {
      const end = bytes.indexOf(NEWLINE, start);
      let isWanted = false;
      for (const search of searches) {
        if (search.next < 0 || search.next > end) continue;
        isWanted = true;
        search.next = bytes.indexOf(search.word, end);
      }
      if (isWanted || bytes[start] !== OPEN || bytes[end - 1] !== CLOSE)
        this.decode(bytes.toString('utf8', start, end).trim(), isWanted);
      this.offset += end + 1 - start;
      start = end + 1;
    }
  }

  private decode(line: string, isWanted: boolean) {
    if (line === '') return;
    if (!line.startsWith('{') || !line.endsWith('}')) {
      this.malformedLines++;
      return;
    }
    try {
      if (isWanted) this.visit(JSON.parse(line), this.offset);
    } catch {
      this.malformedLines++;
    }
  }
}
