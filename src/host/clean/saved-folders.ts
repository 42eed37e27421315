// Saves the folders that a set-up made, copies them, and puts a copy back as it was. Nothing here follows a link, and
// nothing may be running in the folders meanwhile.
import { lstatSync, readdirSync, readlinkSync, type Stats } from 'node:fs';
import { chmod, cp, lstat, mkdir, readFile, readlink, rm, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { isWithin } from '@/domain/paths';
import { removeFolder } from '../files/remove-folder';
import { runToEnd } from '../process/run-to-end';

const ENTRIES_BETWEEN_YIELDS = 500;
const OUTPUT_BYTES = 100_000_000;

export interface FolderCopy {
  saved: string;
  folder: string;
  /** The file that records what each entry of `folder` looked like when it last equalled `saved`. */
  stamps: string;
  /**
   * A virtual environment, for one, holds its own absolute path. That path differs between copies only in an id of
   * fixed length, so replacing the id's bytes is safe even in a binary file.
   */
  relocation: { from: string; to: string; paths: string[] };
}

/** No program can set an entry's change time, so any write shows in its stamp. */
const stampOf = (stats: Stats) => (stats.isDirectory() ? `folder ${stats.mode}` : `${stats.ino} ${stats.ctimeMs}`);

/** A name need not be UTF-8, so the paths of a walk hold one character for each byte. */
const bytesOf = (top: string, path: string) => Buffer.concat([Buffer.from(`${top}/`), Buffer.from(path, 'latin1')]);

/** Fails for a path that is not UTF-8. A folder that cannot be reset is given up for a new copy. */
const textOf = (path: string) =>
  new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Buffer.from(path, 'latin1'));

/** Outer entries first. `visit` returns false to leave a folder's content out. */
async function walk(top: string, start: string, visit: (path: string, stats: Stats) => boolean) {
  const pending = [start];
  let count = 0;
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const stats = lstatSync(bytesOf(top, path));
    if (visit(path, stats) && stats.isDirectory()) {
      for (const name of readdirSync(bytesOf(top, path), 'latin1')) pending.push(path ? `${path}/${name}` : name);
    }
    if (++count % ENTRIES_BETWEEN_YIELDS === 0) await yieldToOthers();
  }
}

async function run(program: string, args: string[], goodCodes = [0]) {
  const { exitCode, stdout, stderr } = await runToEnd({ program, args, env: process.env, maxBytes: OUTPUT_BYTES });
  if (!goodCodes.includes(exitCode ?? -1)) throw new Error(`${program} failed: ${stderr.toString().slice(-1000)}`);
  return stdout.toString();
}

/** Several times faster than Node's `cp` for a folder such as node_modules. */
async function copyWhole(from: string, to: string) {
  await mkdir(dirname(to), { recursive: true });
  await run('cp', ['-a', from, to]);
}

const writeStamps = (file: string, stamps: Map<string, string>) => writeFile(file, JSON.stringify([...stamps]));

async function addStamps(stamps: Map<string, string>, folder: string, start: string) {
  await walk(folder, start, (path, stats) => Boolean(stamps.set(path, stampOf(stats))));
  return stamps;
}

/** Returns the files and links that hold `id`. */
export async function saveFolder({ saved, folder, stamps }: Omit<FolderCopy, 'relocation'>, id: string) {
  const [holding] = await Promise.all([
    run('grep', ['-r', '-l', '-F', '--null', '-D', 'skip', '-e', id, folder], [0, 1]),
    copyWhole(folder, saved),
  ]);
  const paths = holding.split('\0').flatMap((file) => (file ? [relative(folder, file)] : []));
  const found = new Map<string, string>();
  await walk(folder, '', (path, stats) => {
    if (stats.isSymbolicLink() && readlinkSync(bytesOf(folder, path)).includes(id)) paths.push(textOf(path));
    return Boolean(found.set(path, stampOf(stats)));
  });
  await writeStamps(stamps, found);
  return paths;
}

export async function copySavedFolder(copy: FolderCopy) {
  await copyWhole(copy.saved, copy.folder);
  await relocate(copy, '');
  await writeStamps(copy.stamps, await addStamps(new Map(), copy.folder, ''));
}

/** Undoes all that was written since the folder was saved, copied or last reset. */
export async function resetFolder(copy: FolderCopy) {
  const { saved, folder } = copy;
  const stamps = new Map<string, string>(JSON.parse(await readFile(copy.stamps, 'utf8')));
  const lost = new Set(stamps.keys());
  const foreign: string[] = [];
  await walk(folder, '', (path, stats) => {
    const isIntact = stamps.get(path) === stampOf(stats);
    if (isIntact) lost.delete(path);
    else foreign.push(path);
    return isIntact;
  });
  for (const path of foreign) await removeFolder(join(folder, textOf(path)));

  const outermost = [...lost].filter((path) => path === '' || !lost.has(dirname(path).replace(/^\.$/, '')));
  for (const path of outermost) {
    const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true };
    const name = textOf(path);
    await cp(join(saved, name), join(folder, name), options);
    await relocate(copy, name);
    await addStamps(stamps, folder, path);
  }
  if (outermost.length > 0) await writeStamps(copy.stamps, stamps);
}

async function relocate({ folder, relocation: { from, to, paths } }: FolderCopy, within: string) {
  if (from === to) return;
  for (const path of paths.filter((each) => within === '' || isWithin(within, each))) {
    const file = join(folder, path);
    const stats = await lstat(file);
    if (stats.isSymbolicLink()) {
      const target = await readlink(file);
      await rm(file);
      await symlink(target.replaceAll(from, to), file);
      continue;
    }
    await chmod(file, stats.mode | 0o600);
    await writeFile(file, (await readFile(file, 'latin1')).replaceAll(from, to), 'latin1');
    await chmod(file, stats.mode);
    await utimes(file, stats.atime, stats.mtime);
  }
}
