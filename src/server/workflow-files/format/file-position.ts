import { AppError } from '@/domain/error';
import { asWritten, inEnglish, joinPhrases, type Phrase, phrase } from '@/domain/phrase';

export interface FilePosition {
  /** A name, or for one without a name its number in the list. */
  workflow?: string | number;
  step?: string | number;
  line?: number;
}

const QUOTED_CHARACTERS = 200;

export const quoted = (text: string) =>
  `"${text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS).toWellFormed()}…` : text}"`;

const named = (which: string | number) => (typeof which === 'string' ? quoted(which) : which);

/** As in: Workflow "Ship", step "Build", line 7: … */
function phraseAt({ workflow, step, line }: FilePosition, sentence: Phrase) {
  const places: Phrase[] = [];
  if (workflow !== undefined) places.push(phrase`Workflow ${named(workflow)}`);
  if (step !== undefined) places.push(places.length > 0 ? phrase`step ${named(step)}` : phrase`Step ${named(step)}`);
  if (line !== undefined) places.push(places.length > 0 ? phrase`line ${line}` : phrase`Line ${line}`);
  return places.length > 0 ? joinPhrases([joinPhrases(places, ', '), sentence], ': ') : sentence;
}

export const messageAt = (position: FilePosition, sentence: string) =>
  inEnglish(phraseAt(position, asWritten(sentence)));

export const refusalAt = (position: FilePosition, sentence: Phrase) =>
  new AppError('validation', phraseAt(position, sentence));
