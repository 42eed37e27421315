export type ErrorCode =
  'validation' | 'not_found' | 'conflict' | 'precondition' | 'unauthorized' | 'forbidden' | 'unavailable' | 'internal';

/** The one error type at every entry point. Its message names the cause and the way out. */
export class AppError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const noSuchTask = (taskId: string) =>
  new AppError('not_found', `There is no task ${taskId}. It may have been deleted.`);

export const noSuchSession = (taskId: string, sessionId: string) =>
  new AppError('not_found', `The task ${taskId} has no session ${sessionId}.`);

export const onlyObserved = () =>
  new AppError(
    'precondition',
    'That task was only seen in a log. Choose Continue here ("taskproof usage continue") to take it over.',
  );

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
