import type { Phrase } from './phrase';

export const forgeKinds = ['github', 'gitlab', 'gitea'] as const;
export type ForgeKind = (typeof forgeKinds)[number];

export const forgeNames: Record<ForgeKind, string> = { github: 'GitHub', gitlab: 'GitLab', gitea: 'Gitea' };

export const defaultForgeUrls: Record<ForgeKind, string | null> = {
  github: 'https://github.com',
  gitlab: 'https://gitlab.com',
  gitea: null,
};

/** The commit status that a team can require. */
export const VERIFIED_STATUS = 'taskproof/verified';

/** Why a forge, or one token for it, cannot be used now. */
export type ForgeProblemCause = 'token' | 'scope' | 'rate_limit' | 'away';

export interface ForgeProblem {
  cause: ForgeProblemCause;
  message: string;
  /** The message, for translation. A problem that an earlier release stored has none. */
  phrase?: Phrase;
  since: string;
  /** Set if the forge said when to come back. */
  retryAt: string | null;
}

/** What every member of a project may know of a forge. */
export interface Forge {
  id: string;
  kind: ForgeKind;
  /** Its web address, without a final slash. */
  url: string;
  /** Whose account the project's token is. */
  login: string;
  /** An outage, or what is wrong with the project's token. */
  problem: ForgeProblem | null;
  personalTokens: PersonalForgeToken[];
  pollFailures: PollFailure[];
}

/** Tells that a member has a token of their own. The token itself never leaves the server. */
interface PersonalForgeToken {
  userId: string;
  login: string;
  problem: ForgeProblem | null;
}

/** Why the last poll of one repository failed, although the forge itself is well. */
interface PollFailure {
  repositoryId: string;
  path: string;
  message: string;
}

/** What an owner enters on the forge, to have it report changes at once. */
export interface ForgeWebhook {
  url: string;
  secret: string;
  /** False without `--public-url`, when the forge may be unable to reach `url`. */
  isPublic: boolean;
}

/** A repository as its forge names it. */
export interface ForgeLink {
  forgeId: string;
  /** Such as `acme/shop`. GitLab's can have more parts. */
  path: string;
}
