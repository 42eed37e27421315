import { generateRequestDetails, type PushSubscription, type RequestOptions } from 'web-push';
import type { Environment } from '@/common/environment';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { PushMessage } from '@/domain/push-reason';

const TIMEOUT_MS = 15_000;
const KEPT_SECONDS = 24 * 60 * 60;
const MORE_ORIGINS = 'TASKPROOF_PUSH_ORIGINS';

/** Those of Chrome, Firefox, Safari and Edge. */
const BROWSERS_SERVICES =
  /^https:\/\/(fcm\.googleapis\.com|jmt17\.google\.com|[\w.-]+\.(push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))$/;

/** A viewer names the endpoint, and must not get the server to post to any address that it can reach. */
export function requirePushService(endpoint: string, env: Environment) {
  const { origin } = new URL(endpoint);
  const allowed = env[MORE_ORIGINS]?.split(',').map((entry) => entry.trim().replace(/\/$/, '')) ?? [];
  if (BROWSERS_SERVICES.test(origin) || allowed.includes(origin)) return;
  throw new AppError(
    'validation',
    phrase`${origin} is not a known push service. To use it, add it to ${MORE_ORIGINS} where the server starts.`,
  );
}

/** Encrypts the message for one browser, and returns its push service's status. */
export async function postPush(
  subscription: PushSubscription,
  message: PushMessage,
  { signal, ...options }: Pick<RequestOptions, 'vapidDetails' | 'topic'> & { signal: AbortSignal },
) {
  const { endpoint, method, headers, body } = generateRequestDetails(subscription, JSON.stringify(message), {
    ...options,
    TTL: KEPT_SECONDS,
    urgency: 'high',
  });
  const response = await fetch(endpoint, {
    method,
    headers,
    body: new Uint8Array(body),
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  await response.body?.cancel();
  return response.status;
}
