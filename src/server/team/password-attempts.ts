import { AppError } from '@/domain/error';
import { limits } from '@/domain/limits';
import type { Clock } from '../clock';

const MINUTE_MS = 60_000;

/** Counts by email, known or not, because behind a proxy every request has the same address. */
export class PasswordAttempts {
  /** Oldest first. */
  private readonly windows = new Map<string, { endsAt: number; count: number }>();

  constructor(private readonly clock: Clock) {}

  /** Called before the password is looked at, so that attempts made at once all count. */
  admit(email: string) {
    const now = this.clock.now().getTime();
    for (const [known, { endsAt }] of this.windows) {
      if (endsAt > now) break;
      this.windows.delete(known);
    }
    const window = this.windows.get(email) ?? { endsAt: now + limits.passwordWindowMinutes * MINUTE_MS, count: 0 };
    this.windows.set(email, window);
    if (++window.count <= limits.wrongPasswords) return;
    const minutes = Math.ceil((window.endsAt - now) / MINUTE_MS);
    throw new AppError(
      'forbidden',
      `Too many wrong passwords. Try again in ${minutes} min, or pair this device from one that is signed in.`,
    );
  }

  forget(email: string) {
    this.windows.delete(email);
  }
}
