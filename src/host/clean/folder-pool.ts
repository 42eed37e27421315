import { Alarm, type Clock } from '@/common/clock';
import type { CleanFolder } from './clean-folder';

const MOST_IDLE = 8;
const IDLE_MS = 60 * 60_000;

interface IdleFolder {
  folder: CleanFolder;
  setUpId: string;
  /** Whether it could be put back as its set-up left it. */
  isReset: Promise<boolean>;
  expiry: Alarm;
}

/** Clean folders between two runs. Each is reset while nobody waits for it, so that the next run can start at once. */
export class FolderPool {
  private readonly idle = new Set<IdleFolder>();
  private readonly removals = new Set<Promise<unknown>>();

  constructor(private readonly clock: Clock) {}

  async take(setUpId: string): Promise<CleanFolder | null> {
    const entry = [...this.idle].find((each) => each.setUpId === setUpId);
    if (!entry) return null;
    this.idle.delete(entry);
    entry.expiry.clear();
    if (await entry.isReset) return entry.folder;
    this.discard(entry);
    return this.take(setUpId);
  }

  put(folder: CleanFolder, setUpId: string, resetting: Promise<void>) {
    const isReset = resetting.then(
      () => true,
      () => false,
    );
    const entry = { folder, setUpId, isReset, expiry: new Alarm(this.clock) };
    entry.expiry.set(IDLE_MS, () => this.discard(entry));
    this.idle.add(entry);
    for (const oldest of [...this.idle].slice(0, -MOST_IDLE)) this.discard(oldest);
  }

  list(setUpId: string) {
    return [...this.idle].filter((entry) => entry.setUpId === setUpId).map(({ folder }) => folder);
  }

  async clear(setUpId: string) {
    for (const entry of this.idle) if (entry.setUpId === setUpId) this.discard(entry);
    await Promise.all(this.removals);
  }

  /** The folders stay, since removing them can take seconds. The next start does that. */
  async close() {
    for (const { expiry } of this.idle) expiry.clear();
    await Promise.all([...this.removals, ...[...this.idle].map(({ isReset }) => isReset)]);
  }

  private discard(entry: IdleFolder) {
    this.idle.delete(entry);
    entry.expiry.clear();
    const removal: Promise<unknown> = entry.isReset
      .then(() => entry.folder.remove())
      // What cannot be removed now goes at the next start.
      .catch(() => {})
      .finally(() => this.removals.delete(removal));
    this.removals.add(removal);
  }
}
