import { codeWord } from './code-words';
import { asWritten, inEnglish, joinPhrases, type Phrase, phrase } from './phrase';
import type { TaskState } from './task';

export type ErrorCode =
  'validation' | 'not_found' | 'conflict' | 'precondition' | 'unauthorized' | 'forbidden' | 'unavailable' | 'internal';

/** What is wrong with one field of an input, such as "must not be empty". */
export interface FieldProblem extends Phrase {
  /** Such as `title` or `checks.0.name`. */
  field: string;
}

/** An error as it is sent to a caller. */
export interface ErrorBody extends Phrase {
  code: ErrorCode;
  message: string;
  fields: FieldProblem[];
}

/**
 * The one error type at every entry point. Its message names the cause and the way out. Give it a phrase if a person
 * can meet it in the app, and plain text if only an agent or a terminal can.
 */
export class AppError extends Error {
  readonly phrase: Phrase;
  readonly fields: FieldProblem[];

  constructor(
    readonly code: ErrorCode,
    words: Phrase | string,
    options?: ErrorOptions & { fields?: FieldProblem[] },
  ) {
    super(typeof words === 'string' ? words : inEnglish(words), options);
    this.phrase = typeof words === 'string' ? asWritten(words) : words;
    this.fields = options?.fields ?? [];
  }

  toBody(): ErrorBody {
    return { code: this.code, message: this.message, ...this.phrase, fields: this.fields };
  }
}

/** A refusal of some fields of an input. Its message names each by its path, and a form shows each beside its field. */
export function fieldsError(fields: FieldProblem[], code: ErrorCode = 'validation') {
  const named = fields.map(({ field, key, values }) => joinPhrases([field, { key, values }], ': '));
  return new AppError(code, joinPhrases(named, '; '), { fields });
}

export const fieldError = (field: string, problem: Phrase, code?: ErrorCode) =>
  fieldsError([{ field, ...problem }], code);

/** The same refusal with the same message, which a form shows beside one field. `words` replace any that suit only the API. */
export const atField = (field: string, error: AppError, words = error.phrase) =>
  new AppError(error.code, error.phrase, { fields: [{ field, ...words }] });

export const noSuchTask = (taskId: string) =>
  new AppError('not_found', phrase`There is no task ${taskId}. It may have been deleted.`);

export const noSuchSession = (taskId: string, sessionId: string) =>
  new AppError('not_found', phrase`The task ${taskId} has no session ${sessionId}.`);

export const onlyObserved = () =>
  new AppError(
    'precondition',
    phrase`That task was only seen in a log. Choose Continue here ("taskproof usage continue") to take it over.`,
  );

export const taskHasEnded = (state: TaskState) =>
  new AppError('precondition', phrase`The task is ${codeWord(state)}. Reopen it first.`);

export const agentIsDisabled = (name: string) =>
  new AppError('precondition', phrase`${name} is disabled. Enable it in Settings.`);

export const shuttingDown = () => new AppError('unavailable', phrase`The server is shutting down.`);

export const phraseOf = (error: unknown) => (error instanceof AppError ? error.phrase : asWritten(messageOf(error)));

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
