import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { type LogFile, readBytes } from './files';
import { markOf } from './marks';
import { READERS_VERSION } from './reader';
import { LineScanner, pushFile, type Visitor } from './records';

/** How much of each end of the part that was read must be unchanged. */
const END_BYTES = 4096;
const CHECKSUM_BYTES = 4;

/** Gathers what a file's lines say. `save` returns plain data, from which another parser can go on. */
export interface LineParser<Saved> {
  /** Only lines that hold one of these are visited. */
  words: string[];
  visit: Visitor;
  save(): Saved;
}

interface Checkpoint<Saved> extends Pick<LogFile, 'stamp' | 'inode' | 'size'> {
  /** Where the last whole line ended. */
  offset: number;
  /** A checksum of the first and last bytes before `offset`. */
  ends: number;
  malformedLines: number;
  saved: Saved;
}

const nameOf = (path: string) => `${READERS_VERSION}-${markOf(path)}`;

function checksumOfEnds(path: string, offset: number) {
  const length = Math.min(END_BYTES, offset);
  return crc32(readBytes(path, offset - length, offset), crc32(readBytes(path, 0, length)));
}

/**
 * Whether the file was only appended to. One that changed without growing was rewritten, even if the checksum matches.
 */
const isContinued = (file: LogFile, { stamp, inode, size, offset, ends }: Checkpoint<unknown>) =>
  (file.stamp === stamp || (file.inode === inode && file.size > size)) && checksumOfEnds(file.path, offset) === ends;

/**
 * Remembers how far each file was parsed, and with what result. It is only a cache: what has been counted is in the
 * database, and a file without a sound checkpoint is read from its start.
 */
export class Checkpoints {
  constructor(private readonly folder: string) {}

  /** Returns a parser that has seen the whole file, having read only what is new. */
  parse<Saved, Parser extends LineParser<Saved>>(file: LogFile, start: (saved: Saved | undefined) => Parser) {
    const { path, stamp, inode, size } = file;
    const found = this.load<Saved>(path);
    const from = found && isContinued(file, found) ? found : undefined;
    const parser = start(from?.saved);
    const lines = new LineScanner(parser.words, (record, position) => parser.visit(record, position), from);
    pushFile(path, lines);
    // Saved before a last line without its newline is tried, as that one is read again.
    const { offset, malformedLines } = lines;
    if (from?.stamp !== stamp && !path.endsWith('.zst'))
      this.store(path, {
        stamp,
        inode,
        size,
        offset,
        ends: checksumOfEnds(path, offset),
        malformedLines,
        saved: parser.save(),
      });
    return { parser, malformedLines: lines.end() };
  }

  /** Forgets every other file. */
  keepOnly(paths: string[]) {
    const kept = new Set(paths.map(nameOf));
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.folder)) if (!kept.has(name)) rmSync(join(this.folder, name), { force: true });
  }

  private load<Saved>(path: string): Checkpoint<Saved> | undefined {
    const stored = join(this.folder, nameOf(path));
    if (!existsSync(stored)) return undefined;
    try {
      const bytes = readFileSync(stored);
      const content = bytes.subarray(CHECKSUM_BYTES);
      // A crash, or another thread, may have left it half written.
      return crc32(content) === bytes.readUInt32BE() ? deserialize(content) : undefined;
    } catch {
      // Another version of Node may have written it.
      return undefined;
    }
  }

  private store(path: string, checkpoint: Checkpoint<unknown>) {
    const content = serialize(checkpoint);
    const checksum = Buffer.alloc(CHECKSUM_BYTES);
    checksum.writeUInt32BE(crc32(content));
    try {
      writeFileSync(join(this.folder, nameOf(path)), Buffer.concat([checksum, content]));
    } catch {
      // The figures are right without it, and the next reading only takes longer.
    }
  }
}
