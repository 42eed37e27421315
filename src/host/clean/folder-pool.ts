import { Alarm, type Clock } from '@/common/clock';
import type { CleanFolder } from './clean-folder';

export const MOST_IDLE_FOLDERS = 8;
/** A reset reads every entry, which would slow the verdict that is being stored just then. */
const RESET_DELAY_MS = 300;
const IDLE_MS = 60 * 60_000;

interface IdleFolder {
  folder: CleanFolder;
  setUpId: string;
  /** Puts it back as its set-up left it, once however often it is called. Gives whether that worked. */
  reset(): Promise<boolean>;
  /** Ends the wait before the reset, and then that before the removal. */
  alarm: Alarm;
}

/** Clean folders between two runs. Each is reset while nobody waits for it, so that the next run can start at once. */
export class FolderPool {
  private readonly idle = new Set<IdleFolder>();
  private readonly pending = new Set<Promise<boolean>>();

  constructor(private readonly clock: Clock) {}

  /** Any folder of that set-up, unless one is named. */
  async take(setUpId: string, folderId?: string): Promise<CleanFolder | null> {
    const entry = [...this.idle].find(
      (each) => each.setUpId === setUpId && (folderId === undefined || each.folder.id === folderId),
    );
    if (!entry) return null;
    this.idle.delete(entry);
    entry.alarm.clear();
    if (await entry.reset()) return entry.folder;
    this.discard(entry);
    return this.take(setUpId, folderId);
  }

  put(folder: CleanFolder, setUpId: string, reset: () => Promise<void>) {
    let isReset: Promise<boolean> | undefined;
    const resetOnce = () => {
      isReset ??= this.track(reset());
      return isReset;
    };
    const entry = { folder, setUpId, reset: resetOnce, alarm: new Alarm(this.clock) };
    entry.alarm.set(RESET_DELAY_MS, () => {
      void resetOnce();
      entry.alarm.set(IDLE_MS, () => this.discard(entry));
    });
    this.idle.add(entry);
    for (const oldest of [...this.idle].slice(0, -MOST_IDLE_FOLDERS)) this.discard(oldest);
  }

  list(setUpId: string) {
    return [...this.idle].filter((entry) => entry.setUpId === setUpId).map(({ folder }) => folder);
  }

  clear(setUpId: string) {
    for (const entry of this.idle) if (entry.setUpId === setUpId) this.discard(entry);
  }

  /** The folders stay, since removing them can take seconds. The next start does that. */
  async close() {
    for (const { alarm } of this.idle) alarm.clear();
    await Promise.all(this.pending);
  }

  private discard(entry: IdleFolder) {
    this.idle.delete(entry);
    entry.alarm.clear();
    // Waits for a reset that is under way. What cannot be removed now goes at the next start.
    void this.track(Promise.all(this.pending).then(() => entry.folder.remove()));
  }

  /** Gives whether the work succeeded. */
  private track(work: Promise<void>) {
    const result: Promise<boolean> = work
      .then(
        () => true,
        () => false,
      )
      .finally(() => this.pending.delete(result));
    this.pending.add(result);
    return result;
  }
}
