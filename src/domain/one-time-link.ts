import type { Role } from './access';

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
