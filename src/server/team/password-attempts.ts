import type { Clock } from '@/common/clock';
import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import { phrase } from '@/domain/phrase';

const MINUTE_MS = 60_000;

interface Window {
  endsAt: number;
  total: number;
  bySource: Map<string, number>;
}

/**
 * Counts wrong passwords for each email, known or not. One source, such as an address, can shut only itself out. The
 * higher limit on all sources together is for a guesser who has many.
 */
export class PasswordAttempts {
  /** By email, oldest first. */
  private readonly windows = new Map<string, Window>();

  constructor(private readonly clock: Clock) {}

  /** Called before the password is looked at, so that attempts made at once all count. */
  admit(email: string, source: string) {
    const now = this.clock.now().getTime();
    const window = this.windowOf(email, now);
    const count = window.bySource.get(source) ?? 0;
    if (count >= limits.wrongPasswords || window.total >= limits.wrongPasswordsFromAll) {
      const minutes = Math.ceil((window.endsAt - now) / MINUTE_MS);
      throw new AppError(
        'forbidden',
        phrase`Too many wrong passwords. Try again in ${minutes} min, or pair this device from one that is signed in.`,
      );
    }
    window.bySource.set(source, count + 1);
    window.total++;
  }

  forget(email: string) {
    this.windows.delete(email);
  }

  private windowOf(email: string, now: number) {
    for (const [known, { endsAt }] of this.windows) {
      if (endsAt > now) break;
      this.windows.delete(known);
    }
    const endsAt = now + limits.passwordWindowMinutes * MINUTE_MS;
    const window: Window = this.windows.get(email) ?? { endsAt, total: 0, bySource: new Map() };
    this.windows.set(email, window);
    return window;
  }
}
