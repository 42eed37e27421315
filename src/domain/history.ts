/** Where a chat's first messages were copied from, by an edit or a fork. They keep their positions. */
export interface ChatOrigin {
  sessionId: string;
  /** The position of the last message that was copied. */
  lastPosition: number;
  /** Set if the copy was all of the original, whose agent may then fork its own conversation. */
  conversation: { providerSessionId: string; turnPosition: number } | null;
}

/** The conversation that an agent is asked to fork. */
export interface ForkSource {
  sessionId: string;
  /** Asked after the fork: the original may have gone on since it was copied, and the fork would then know too much. */
  isUnchanged(): Promise<boolean>;
}

/** What took the place of a chat in which a message was edited. */
export interface Replacement {
  sessionId: string;
  /** Holds, as its `after`, the files that the edit replaced. Null if it left the files alone. */
  snapshotId: string | null;
}

/** Why the files cannot be had as they were at a message. */
export type MissingFiles = 'no_repository' | 'no_snapshot';

export interface ResendPreview {
  /** `own_checkout`: the task works in a person's own checkout, whose files are never replaced. */
  missingFiles: MissingFiles | 'own_checkout' | null;
  /** The first of the files that going back would change, and how many there are. */
  paths: string[];
  changedFiles: number;
  /** Whether HEAD has moved since the message. */
  hasLaterCommits: boolean;
}
