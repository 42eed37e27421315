export type PreviewFailure =
  | { cause: 'exited'; code: number | null; hadListened: boolean }
  | { cause: 'never_listened'; port: number }
  | { cause: 'not_started' };

export type PreviewStatus =
  | { state: 'stopped'; wasIdle: boolean }
  | { state: 'starting'; port: number | null }
  /** `run` is another one after each start. */
  | { state: 'running'; run: string }
  | { state: 'failed'; failure: PreviewFailure };

/** The whole state of a preview. `log` is the end of its command's output. */
export interface PreviewFrame {
  type: 'preview';
  status: PreviewStatus;
  log: string;
}

/** A preview's page posts this to the panel that frames it, which cannot read another origin's address. */
export const PREVIEW_LOCATION_MESSAGE = 'taskproof.location';
