import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { appendFile, mkdir, open, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { KeyedQueue } from '@/common/keyed-queue';
import type { HostContext } from '../context';
import { lines } from '../git/git';
import type { CopiedEntry } from '../remote/copied-entries';

/** Enough for every branch of most repositories. The server sends again what it is not told of. */
const MOST_TOLD_IDS = 5000;

/** One line for each commit or tree that the mirror has with all that it needs. */
const recordOf = (mirror: string) => join(mirror, '.git', 'taskproof-held');

async function countObjects(pack: string) {
  const file = await open(pack);
  const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 8).finally(() => file.close());
  return buffer.readUInt32BE();
}

/**
 * A runner's stand-ins for the server's repositories. Each holds the objects that the server has sent, which the
 * checkouts borrow, and in its folder the ignored files that they are given.
 */
export class Mirrors {
  private readonly updates = new KeyedQueue();

  constructor(private readonly context: HostContext) {}

  /** Makes it if need be, and returns what it holds, newest last. */
  open(mirror: string, objectFormat: string) {
    return this.updates.run(mirror, async () => {
      await this.context.workers.unconfined.createMirror(mirror, objectFormat);
      return lines(await readFile(recordOf(mirror), 'utf8').catch(() => '')).slice(-MOST_TOLD_IDS);
    });
  }

  addObjects(mirror: string, ids: string[], pack: Readable) {
    const { workers, layout } = this.context;
    return this.updates.run(mirror, async () => {
      const file = join(layout.temporary, `${randomUUID()}.pack`);
      try {
        await pipeline(pack, createWriteStream(file));
        await workers.unconfined.addToMirror(mirror, file, await countObjects(file));
        await appendFile(recordOf(mirror), `\n${ids.join('\n')}\n`);
      } finally {
        await rm(file, { force: true });
      }
    });
  }

  /** `names` are the files and folders that `entries` replace. */
  putFiles(mirror: string, names: string[], entries: CopiedEntry[]) {
    return this.updates.run(mirror, async () => {
      for (const name of names) await this.context.workers.unconfined.removeFolder(join(mirror, name));
      for (const entry of entries) {
        const path = join(mirror, entry.path);
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        if ('linkTo' in entry) await symlink(entry.linkTo, path);
        else await writeFile(path, entry.content, { mode: entry.mode });
      }
    });
  }

  /** The server sends a request right behind the objects that it needs, without waiting to hear that they arrived. */
  async updated(mirrors: string[]) {
    await Promise.all(mirrors.map((mirror) => this.updates.run(mirror, async () => {})));
  }
}
