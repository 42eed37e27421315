import type { IncomingMessage } from 'node:http';
import type { HonoRequest } from 'hono';
import { cookieValues } from '@/common/cookies';
import { digest } from '@/common/secret';
import { PROJECT_HEADER, PROJECT_PARAMETER, SIGN_IN_TAG_PARAMETER } from '@/domain/local-api';
import type { Credentials } from '../team/authenticator';

export const SIGN_IN_COOKIE = 'taskproof_sign_in';

type Lookup = (name: string) => string | undefined;

/** Tells one sign-in from another, and lets nobody in. */
export const signInTagOf = (token: string) => digest(`tag ${token}`).slice(0, 16);

/**
 * A preview's script can add a cookie of our name, so a page says which sign-in is its own. Without that tag, several
 * cookies count as none.
 */
function ownSignIn(header: Lookup, tag: string | undefined) {
  const tokens = cookieValues(header('cookie'), SIGN_IN_COOKIE);
  const tagged = tokens.find((token) => signInTagOf(token) === tag);
  // A link to a file may have been copied from a teammate's page, with their tag. No call of a page asks for HTML.
  const isOpenedLink = header('accept')?.startsWith('text/html');
  if (tagged || (tag && !isOpenedLink)) return tagged;
  return tokens.length === 1 ? tokens[0] : undefined;
}

function readCredentials(header: Lookup, parameter: Lookup): Credentials {
  const encoded = header(PROJECT_HEADER);
  const project = encoded ? Buffer.from(encoded, 'base64url').toString() : parameter(PROJECT_PARAMETER);
  return {
    bearer: header('authorization')?.match(/^Bearer +(.*)$/i)?.[1],
    cookie: ownSignIn(header, parameter(SIGN_IN_TAG_PARAMETER)),
    project: project?.replaceAll('\0', '') || undefined,
  };
}

/** Tells callers apart before they are identified, which itself costs a query. */
export const callerKeyOf = ({ bearer, cookie }: Credentials) => bearer ?? cookie ?? '';

export const credentialsOf = (request: HonoRequest) =>
  readCredentials(
    (name) => request.header(name),
    (name) => request.query(name),
  );

export function credentialsOfUpgrade({ headers, url = '' }: IncomingMessage) {
  const parameters = new URLSearchParams(url.split('?')[1]);
  return readCredentials(
    (name) => headers[name]?.toString(),
    (name) => parameters.get(name) ?? undefined,
  );
}
