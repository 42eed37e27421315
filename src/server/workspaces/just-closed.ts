import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';

export const justClosed = () => new AppError('conflict', phrase`The workspace was just closed. Try again.`);
