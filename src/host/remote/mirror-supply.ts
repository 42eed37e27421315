import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { KeyedQueue } from '@/common/keyed-queue';
import { OBJECT_ID } from '@/domain/git-state';
import type { HostContext } from '../context';
import type { CheckoutRef } from '../host';
import { collectCopiedEntries } from './copied-entries';
import type { RunnerConnection } from './runner-connection';

const heldSchema = z.array(z.string()).max(10_000);
/** Forgetting one only sends its objects again. */
const MOST_HELD = 20_000;

/** Resolves once the runner has stored what was sent. It need not be awaited. */
type Arrival = { stored: Promise<unknown> };

/** Sends one repository's objects and ignored files to its mirror on one runner, each once. */
export class MirrorSupply {
  private readonly sending = new KeyedQueue();
  /** Oldest first. Null until the runner has been asked. */
  private held: Set<string> | null = null;
  private copied: { digest: string; names: string[] } | null = null;

  constructor(
    private readonly context: HostContext,
    private readonly connection: RunnerConnection,
    private readonly repository: string,
    private readonly mirror: string,
  ) {}

  /** Resolves as soon as the objects are on their way: the runner holds later requests until they are there. */
  sendObjects(ids: string[]): Promise<Arrival> {
    return this.sending.run('objects', async () => {
      const valid = [...new Set(ids)].filter((id) => OBJECT_ID.test(id));
      const [first] = valid;
      if (!first) return { stored: Promise.resolve() };
      const held = this.held ?? (await this.askHeld(first.length === 40 ? 'sha1' : 'sha256'));
      const wanted = valid.filter((id) => !held.has(id));
      return wanted.length > 0 ? this.sendPack(wanted, held) : { stored: Promise.resolve() };
    });
  }

  /** Returns the names of the ignored files that the checkout gets. */
  sendCopiedFiles({ copyPatterns }: CheckoutRef, log: (text: string) => void) {
    const { context, connection, repository, mirror } = this;
    return this.sending.run('files', async () => {
      const { names, digest } = await context.workers.unconfined.describeCopiedFiles(repository, copyPatterns);
      if (names.length === 0) return [];
      if (this.copied?.digest === digest) return this.copied.names;
      const { entries, log: lines } = await collectCopiedEntries(context, repository, names);
      for (const line of lines) log(line);
      await connection.start('putFiles', { mirror, names, entries }).result;
      const sent = entries.length > 0 ? names : [];
      // What was left out is told to each checkout.
      this.copied = lines.length === 0 ? { digest, names: sent } : null;
      return sent;
    });
  }

  private async askHeld(objectFormat: string) {
    const answer = await this.connection.start('openMirror', { mirror: this.mirror, objectFormat }).result;
    this.held = new Set(heldSchema.parse(answer).filter((id) => OBJECT_ID.test(id)));
    return this.held;
  }

  private async sendPack(wanted: string[], held: Set<string>): Promise<Arrival> {
    const { workers, layout } = this.context;
    const folder = join(layout.temporary, randomUUID());
    const removePack = () => workers.unconfined.removeFolder(folder).catch(() => {});
    const packed = await workers.unconfined
      .packForMirror(this.repository, wanted, [...held], folder)
      .catch(async (error) => {
        await removePack();
        throw error;
      });
    if (!packed) return { stored: removePack() };

    const { call, result } = this.connection.start('addObjects', { mirror: this.mirror, ids: packed.ids });
    void pipeline(createReadStream(packed.pack), call.stream('pack'))
      // The runner then finds the pack cut short, and fails the call.
      .catch(() => {})
      .finally(removePack);
    for (const id of packed.ids) held.add(id);
    for (const id of [...held].slice(0, -MOST_HELD)) held.delete(id);
    result.catch(() => {
      this.copied = null;
      this.held = null;
    });
    return { stored: result };
  }
}
