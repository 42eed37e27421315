import { AppError } from './error';
import { phrase } from './phrase';

/** Refuses what a person asked of a file that is no longer the one that they saw. */
export const changedMeanwhile = (path: string) =>
  new AppError('conflict', phrase`${path} has changed since, so nothing was done. Look at it again.`);
