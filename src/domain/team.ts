import type { Role } from './access';

export interface Teammate {
  id: string;
  name: string;
  role: Role;
}

export type LinkKind = 'invitation' | 'pairing' | 'recovery';

export interface ServerOrigins {
  /** Where other devices reach the server, best first. Empty if it listens on loopback only. */
  origins: string[];
  /** The origin was given with `--public-url`, and not guessed from the network interfaces. */
  isPublic: boolean;
}

/** A one-time link, as whoever made it gets it. */
export interface IssuedLink extends ServerOrigins {
  token: string;
  expiresAt: string;
}

/** What a link would do, for whoever holds it. `name` is the inviter's, or that of the account that it opens. */
export type LinkOffer =
  { kind: 'invitation'; name: string; project: string; role: Role } | { kind: 'pairing' | 'recovery'; name: string };

/** The token goes in the URL's fragment, so that it never reaches a proxy's log. */
export const linkUrl = (origin: string, token: string) => `${origin}/join#${token}`;

export const isLoopback = (hostname: string) => /^(localhost|127(\.\d+){3}|\[?::1\]?)$|\.localhost$/.test(hostname);

/** One person's open page. With a task, that task is on their screen. */
export interface Visit {
  userId: string;
  taskId: string | null;
  isTyping: boolean;
}

export interface PresenceFrame {
  type: 'visits';
  visits: Visit[];
}

/** How long one report of typing holds. */
export const TYPING_MS = 5000;

export type Action =
  | 'assigned'
  | 'unassigned'
  | 'edited'
  | 'archived'
  | 'unarchived'
  | 'wrote'
  | 'stopped'
  | 'allowed'
  | 'refused'
  | 'approved'
  | 'rejected'
  | 'committed'
  | 'merged'
  | 'pushed'
  | 'proposed'
  | 'updated'
  | 'asked_review'
  | 'edited_file'
  | 'reverted'
  | 'rewound'
  | 'kept';

/** Something that a person did to a task, other than moving it. */
export interface Activity {
  id: string;
  action: Action;
  subject: string;
  by: string;
  at: string;
}

const browsers = {
  Edg: 'Edge',
  Firefox: 'Firefox',
  FxiOS: 'Firefox',
  CriOS: 'Chrome',
  Chrome: 'Chrome',
  Safari: 'Safari',
};
const systems = {
  iPhone: 'iPhone',
  iPad: 'iPad',
  Android: 'Android',
  Windows: 'Windows',
  Mac: 'macOS',
  Linux: 'Linux',
};

/**
 * Enough to tell one's own devices apart. A user agent also names the products that it imitates, so each table lists
 * the more specific marks first.
 */
export const deviceName = (userAgent: string) =>
  [browsers, systems]
    .flatMap((names) => Object.entries(names).find(([mark]) => userAgent.includes(mark))?.[1] ?? [])
    .join(' · ');
