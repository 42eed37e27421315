import { createTRPCClient, httpLink, retryLink } from '@trpc/client';
import { nanoid } from 'nanoid';
import { errorFromBody, serverErrorIn } from '@/domain/api-error';
import { SIGN_IN_TAG_HEADER } from '@/domain/local-api';
import type { AppRouter } from '@/server/api/trpc/router';
import { inProject } from './open-project';
import { markAsPress, repeatAsRetryLink } from './repeat-as-retry';
import { keepSignInTag } from './sign-in-tag';

const MOST_TRIES = 3;

const hasRequestKey = (input: unknown) => typeof input === 'object' && input !== null && 'requestKey' in input;

/** Calls that got no answer are tried again, if that is safe: reads, and writes with a request key. */
export const api = createTRPCClient<AppRouter>({
  links: [
    repeatAsRetryLink,
    retryLink({
      retry: ({ op, error, attempts }) =>
        attempts < MOST_TRIES && !serverErrorIn(error) && (op.type === 'query' || hasRequestKey(op.input)),
      retryDelayMs: (attempt) => 400 * attempt,
    }),
    httpLink({ url: '/trpc', fetch: (url, init) => fetch(inProject(String(url)), init) }),
  ],
});

// Not crypto.randomUUID, which is absent over plain HTTP on a LAN.
export const newRequestKey = () => nanoid();

/** Adds a request key to the input of a call that a person set off. See `repeatAsRetryLink` for a second press. */
export const keyed = <Input extends object>(input: Input) => markAsPress({ ...input, requestKey: newRequestKey() });

/** For the routes beside tRPC: signing in, and uploads. With a body it is a POST. */
export async function callRoute<Reply>(path: string, body?: Blob | object): Promise<Reply> {
  const response = await fetch(
    inProject(path),
    body && { method: 'POST', body: body instanceof Blob ? body : JSON.stringify(body) },
  );
  if (!response.ok) throw await errorOfResponse(response);
  const tag = response.headers.get(SIGN_IN_TAG_HEADER);
  if (tag) keepSignInTag(tag);
  return response.json();
}

export async function errorOfResponse(response: Response) {
  const { error } = await response.json();
  return errorFromBody(error) ?? new Error(response.statusText);
}
