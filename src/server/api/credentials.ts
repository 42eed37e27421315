import type { IncomingMessage } from 'node:http';
import type { HonoRequest } from 'hono';
import { parse } from 'hono/utils/cookie';
import { PROJECT_HEADER, PROJECT_PARAMETER } from '@/domain/local-api';
import type { Credentials } from '../team/authenticator';

export const SIGN_IN_COOKIE = 'taskproof_sign_in';

function readCredentials(header: (name: string) => string | undefined, projectInUrl: string | undefined): Credentials {
  const encoded = header(PROJECT_HEADER);
  const project = encoded ? Buffer.from(encoded, 'base64url').toString() : projectInUrl;
  return {
    bearer: header('authorization')?.match(/^Bearer +(.*)$/i)?.[1],
    cookie: parse(header('cookie') ?? '')[SIGN_IN_COOKIE],
    project: project?.replaceAll('\0', '') || undefined,
  };
}

/** Tells callers apart before they are identified, which itself costs a query. */
export const callerKeyOf = ({ bearer, cookie }: Credentials) => bearer ?? cookie ?? '';

export const credentialsOf = (request: HonoRequest) =>
  readCredentials((name) => request.header(name), request.query(PROJECT_PARAMETER));

export const credentialsOfUpgrade = ({ headers, url = '' }: IncomingMessage) =>
  readCredentials(
    (name) => headers[name]?.toString(),
    new URLSearchParams(url.split('?')[1]).get(PROJECT_PARAMETER) ?? undefined,
  );
