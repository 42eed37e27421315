import { AppError } from './error';
import { type Phrase, phrase } from './phrase';

export function refuseEntrant({ entrantOfId }: { entrantOfId: string | null }, what: Phrase) {
  if (entrantOfId) {
    throw new AppError('precondition', phrase`An entrant ${what}. Keep it, and go on in the task ${entrantOfId}.`);
  }
}
