import { AppError } from './error';
import { type Phrase, phrase } from './phrase';
import { awaitsWinner, type RaceSummary } from './race-summary';

export function refuseEntrant({ entrantOfId }: { entrantOfId: string | null }, what: Phrase) {
  if (entrantOfId) {
    throw new AppError('precondition', phrase`An entrant ${what}. Keep it, and go on in the task ${entrantOfId}.`);
  }
}

export function refuseUndecidedRace(task: { race: RaceSummary | null }) {
  if (!awaitsWinner(task)) return;
  throw new AppError(
    'precondition',
    phrase`This task is a race, and has no chat and no files until an entrant is kept. Go to an entrant, or keep one.`,
  );
}
