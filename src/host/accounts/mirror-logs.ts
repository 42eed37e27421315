// The readers of logs are not confined, and SQLite opens files by name. So they get copies that no sandbox can touch.
import { existsSync, type Stats } from 'node:fs';
import { constants, type FileHandle, mkdir, open, opendir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pathOf, readPart, withFolder, withPlainFile } from './untrusted-files';

interface LogPlace {
  /** Under HOME. */
  folder: string;
  name: RegExp;
  depth: number;
}

/** Not Codex's compressed logs, which were counted before it compressed them, and could unpack to any size. */
const PLACES: LogPlace[] = [
  { folder: '.claude/projects', name: /\.jsonl$/, depth: 8 },
  { folder: '.codex', name: /^session_index\.jsonl$/, depth: 0 },
  { folder: '.codex/sessions', name: /^rollout-.*\.jsonl$/, depth: 8 },
  { folder: '.codex/archived_sessions', name: /^rollout-.*\.jsonl$/, depth: 8 },
  { folder: '.gemini/tmp', name: /\.jsonl?$|^\.project_root$/, depth: 3 },
  { folder: '.local/share/opencode', name: /^opencode.*\.db(-wal)?$/, depth: 0 },
];

const MOST_ENTRIES = 20_000;
const MOST_GIGABYTES = 2;
const PIECE_BYTES = 1024 * 1024;
const END_BYTES = 4096;
const MOST_PASSES = 3;

/** How much of the copy can stay: all of it, if it is of a file of lines that has only grown. */
async function reusableBytes(source: FileHandle, copy: FileHandle, path: string, size: number) {
  const copied = (await copy.stat()).size;
  if (!path.endsWith('.jsonl') || copied >= size) return 0;
  const length = Math.min(END_BYTES, copied);
  for (const start of [0, copied - length]) {
    if (!(await readPart(source, start, length)).equals(await readPart(copy, start, length))) return 0;
  }
  return copied;
}

/** Returns whether the copy had to change. */
async function updateCopy(source: FileHandle, { size, mtimeMs }: Stats, path: string) {
  await mkdir(dirname(path), { recursive: true });
  const copy = await open(path, constants.O_RDWR | constants.O_CREAT, 0o600);
  try {
    const before = await copy.stat();
    if (before.size === size && Math.abs(before.mtimeMs - mtimeMs) < 0.01) return false;
    const start = await reusableBytes(source, copy, path, size);
    await copy.truncate(start);
    for (let position = start; position < size; position += PIECE_BYTES) {
      const piece = await readPart(source, position, Math.min(PIECE_BYTES, size - position));
      await copy.write(piece, 0, piece.length, position);
    }
    await copy.utimes(mtimeMs / 1000, mtimeMs / 1000);
    return true;
  } finally {
    await copy.close();
  }
}

class MirrorPass {
  hasChanged = false;
  private readonly copies = new Set<string>();
  private entries = 0;
  private bytes = 0;

  async run(home: string, mirror: string) {
    try {
      for (const place of PLACES) await this.descend(home, place.folder.split('/'), place, join(mirror, place.folder));
    } finally {
      await removeOthers(mirror, this.copies);
    }
  }

  private descend(path: string, [next, ...rest]: string[], place: LogPlace, to: string): Promise<void> {
    return withFolder(path, (folder) =>
      next ? this.descend(join(pathOf(folder), next), rest, place, to) : this.copyFolder(folder, place, to),
    );
  }

  private async copyFolder(folder: FileHandle, place: LogPlace, to: string) {
    for await (const entry of await opendir(pathOf(folder))) {
      if (++this.entries > MOST_ENTRIES) throw new Error(`It has over ${MOST_ENTRIES} files. The rest are not read.`);
      const path = join(pathOf(folder), entry.name);
      const copy = join(to, entry.name);
      if (entry.isDirectory() && place.depth > 0) {
        await withFolder(path, (inner) => this.copyFolder(inner, { ...place, depth: place.depth - 1 }, copy));
      } else if (place.name.test(entry.name)) {
        await withPlainFile(path, (file) => this.copyFile(file, copy));
      }
    }
  }

  private async copyFile(file: FileHandle, copy: string) {
    const stats = await file.stat();
    this.bytes += stats.size;
    if (this.bytes > MOST_GIGABYTES * 1024 ** 3) {
      throw new Error(`Its logs are over ${MOST_GIGABYTES} GB. The rest are not read.`);
    }
    this.copies.add(copy);
    if (await updateCopy(file, stats, copy)) this.hasChanged = true;
  }
}

export async function removeOthers(folder: string, kept: Set<string>) {
  if (!existsSync(folder)) return;
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && !kept.has(path)) await rm(path, { force: true });
  }
}

/** Makes `mirror` hold the agents' logs that `home` has. */
export async function mirrorLogs(home: string, mirror: string) {
  // A database and its write-ahead log fit together only if neither changed while the other was copied.
  for (let passes = 0; passes < MOST_PASSES; passes++) {
    const pass = new MirrorPass();
    await pass.run(home, mirror);
    if (!pass.hasChanged) break;
  }
}
