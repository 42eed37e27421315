const SECOND = 1000;
const DEFAULT_WAIT = 60 * SECOND;
/** No forge counts requests over a longer time, so a longer wait is a mistake. */
const LONGEST_WAIT = 3600 * SECOND;
/** A larger number of seconds is a point in time, and a smaller one a duration. */
const EPOCH_SECONDS_FROM = 1e9;

function askedWait(headers: Headers, forgeNow: number) {
  const retryAfter = headers.get('retry-after');
  if (retryAfter) return /^\d+$/.test(retryAfter) ? Number(retryAfter) * SECOND : Date.parse(retryAfter) - forgeNow;

  // GitHub's header, GitLab's, and the IETF's, which Forgejo sends.
  const reset =
    headers.get('x-ratelimit-reset') ??
    headers.get('ratelimit-reset') ??
    /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '')?.[1];
  // With requests left, the limit that was hit is another than the one that these headers describe.
  const remaining = Number(headers.get('x-ratelimit-remaining') ?? headers.get('ratelimit-remaining'));
  if (!reset || remaining > 0) return DEFAULT_WAIT;
  return Number(reset) * SECOND - (Number(reset) > EPOCH_SECONDS_FROM ? forgeNow : 0);
}

/** When a forge wants to be asked again, by our clock, which may differ from its own. */
export function retryTime(headers: Headers, now: Date) {
  const wait = askedWait(headers, Date.parse(headers.get('date') ?? '') || now.getTime());
  const bounded = Number.isNaN(wait) ? DEFAULT_WAIT : Math.min(Math.max(wait, SECOND), LONGEST_WAIT);
  return new Date(now.getTime() + bounded);
}
