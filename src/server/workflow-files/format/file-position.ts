import { AppError } from '@/domain/error';

export interface FilePosition {
  /** A name, or for one without a name its number in the list. */
  workflow?: string | number;
  step?: string | number;
  line?: number;
}

const QUOTED_CHARACTERS = 200;

export const quoted = (text: string) =>
  `"${text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : text}"`;

/** As in: Workflow "Ship", step "Build", line 7: … */
export function messageAt(position: FilePosition, sentence: string) {
  const where = (['workflow', 'step', 'line'] as const)
    .flatMap((noun) => {
      const which = position[noun];
      return which === undefined ? [] : `${noun} ${typeof which === 'string' ? quoted(which) : which}`;
    })
    .join(', ');
  return where ? `${where.charAt(0).toUpperCase()}${where.slice(1)}: ${sentence}` : sentence;
}

export const refusalAt = (position: FilePosition, sentence: string) =>
  new AppError('validation', messageAt(position, sentence));
