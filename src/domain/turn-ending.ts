/** How a turn ended. Workflows, contracts and runs all go by this, and only `finished` moves a task on. */
export type TurnEnding =
  | { kind: 'finished' }
  /** It waits for an answer, whether it asked with our tool or in prose. */
  | { kind: 'asked' }
  | { kind: 'stopped' }
  /** The agent gave up its turn because a request was refused, or because its plan was not approved. */
  | { kind: 'refused'; what: 'permission' | 'plan' }
  /** `isCutShort`: the agent gave no error, but a reason to stop other than being done, such as `max_tokens`. */
  | { kind: 'failed'; cause: string; isCutShort?: true }
  /** `resetsAt` is an ISO time, or null if the agent named none. */
  | { kind: 'out_of_quota'; cause: string; resetsAt: string | null }
  /** Its process or the server went away. */
  | { kind: 'lost' };

export type EndingKind = TurnEnding['kind'];

/** The endings that an agent can report. The others are ours to find. */
export type ReportedEnding = Exclude<TurnEnding, { kind: 'asked' | 'lost' }>;

/** The agent ended the turn itself, without having done the work. */
export const isShortfall = (kind: EndingKind | null) =>
  kind === 'failed' || kind === 'out_of_quota' || kind === 'refused';
