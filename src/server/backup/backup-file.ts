import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { z } from 'zod';
import { newId } from '@/common/id';
import { AppError, messageOf } from '@/domain/error';

export const FORMAT = 'taskproof-backup';

const header = z.object({
  format: z.literal(FORMAT),
  release: z.string(),
  schema: z.int().positive(),
  createdAt: z.string(),
});
const entry = z.union([
  z.array(z.string().nullable()),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ rows: z.int() }),
]);

/** A backup is gzipped JSON lines: a header, each table's name and then its rows, and last the number of rows. */
export type Header = z.infer<typeof header>;
export type Entry = z.infer<typeof entry>;

const damaged = (path: string, cause: string) =>
  new AppError('validation', `The backup ${path} is damaged (${cause}). Nothing was changed. Use another copy.`);

async function* linesOf(path: string) {
  const input = createGunzip();
  // A failure also destroys `input`, so the reader below throws it.
  pipeline(createReadStream(path), input).catch(() => {});
  try {
    yield* createInterface({ input });
  } finally {
    input.destroy();
  }
}

export async function readHeader(path: string): Promise<Header> {
  try {
    for await (const line of linesOf(path)) return header.parse(JSON.parse(line));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new AppError('not_found', `There is no file ${path}.`);
    if (syscall) throw new AppError('validation', `Cannot read ${path} (${messageOf(error)}).`);
  }
  throw new AppError('validation', `${path} is not a Taskproof backup, or is damaged. Nothing was changed.`);
}

/** Fails at the end if anything was lost or altered: gzip has a checksum, and the last line has the count. */
export async function* readEntries(path: string) {
  let rows = 0;
  let stated: number | undefined;
  let isHeader = true;
  try {
    for await (const line of linesOf(path)) {
      const next = isHeader ? null : entry.parse(JSON.parse(line));
      isHeader = false;
      if (Array.isArray(next)) rows++;
      stated = next && 'rows' in next ? next.rows : undefined;
      if (next) yield next;
    }
  } catch (error) {
    throw damaged(path, (error as NodeJS.ErrnoException).code ? messageOf(error) : 'a line cannot be read');
  }
  if (stated !== rows) throw damaged(path, 'rows are missing');
}

/** From Node 24 on, readline also ends a line at these two separators, which JSON leaves as they are. */
const asLine = (value: Header | Entry) =>
  `${JSON.stringify(value).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`;

async function sync(path: string) {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}

async function mayOverwrite(path: string) {
  const existing = await stat(path).catch(() => null);
  if (!existing) return true;
  if (!existing.isFile()) return false;
  return existing.size === 0 || (await readHeader(path).catch(() => null)) !== null;
}

/** The file appears whole or not at all, and replaces nothing but an earlier backup. */
export async function writeEntries(path: string, groups: AsyncIterable<(Header | Entry)[]>) {
  if (!(await mayOverwrite(path)))
    throw new AppError('conflict', `${path} exists, and is not a Taskproof backup. Name another file.`);

  async function* text() {
    for await (const group of groups) yield group.map(asLine).join('');
  }
  const draft = `${path}.${newId('draft')}`;
  try {
    // Speed over size: the embedded database serves nobody else meanwhile.
    await pipeline(text, createGzip({ level: constants.Z_BEST_SPEED }), createWriteStream(draft, { mode: 0o600 }));
    await sync(draft);
    await rename(draft, path);
    await sync(dirname(path));
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new AppError(
      'unavailable',
      `Cannot write the backup ${path} (${code}). Check its folder and the free space.`,
    );
  }
}
