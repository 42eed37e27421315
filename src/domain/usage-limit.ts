/** The account on which a session's latest process ran. */
export interface SessionAccount {
  /** The same for all sessions of a project that draw on one allowance. */
  key: string;
  /** In a sandbox, the person for whom the process was started. */
  holderId: string | null;
}

/** An account's usage limit, as it was last met. All times in this file are ISO strings. */
export interface UsageLimit {
  resetsAt: string | null;
  /** Until then, no new turn is tried on the account unless a person asks for it. */
  retryAt: string;
}

/** Why a profile's fallback agent was not used, in English, for the CLI and as that part of the English catalogue. */
export const fallbackProblemText = {
  limited: 'has reached its limit too',
  disabled: 'is disabled',
  deleted: 'was deleted',
  missing: 'is not installed',
  signed_out: 'is not signed in',
} as const;
export type FallbackProblem = keyof typeof fallbackProblemText;

/** A chat whose queue waits because of a usage limit. */
export type LimitWait = {
  /** Null if the agent named no time. In the past once the limit has lifted. */
  resetsAt: string | null;
  fallback: { name: string; problem: FallbackProblem } | null;
} & (
  | { status: 'offered'; continuesAt: null }
  /** A person asked for it to continue then. It does so once. */
  | { status: 'scheduled'; continuesAt: string }
  /** Another chat met the limit. This one waits for as long as that lasts. */
  | { status: 'held'; continuesAt: string }
);

/** Lets a chat's next turn go out although its account is limited. */
export interface LimitRetry {
  /** How the chat waits again if that turn meets the limit. Null leaves the choice to a person. */
  waitsAgain: LimitWait | null;
}

const MINUTE_MS = 60_000;
/** Agents give the time to the minute, so the limit can outlast it by that much. */
const RESET_MARGIN_MS = MINUTE_MS;
const SHORTEST_PAUSE_MS = 15 * MINUTE_MS;
const LONGEST_PAUSE_MS = 120 * MINUTE_MS;

/** Eight days, which outlasts a weekly limit. */
export const LONGEST_DELAY_MINUTES = 8 * 24 * 60;

export const isPast = (time: string | null, now: Date) => time !== null && new Date(time) <= now;

export const afterReset = (resetsAt: string) => new Date(Date.parse(resetsAt) + RESET_MARGIN_MS);

/** When to try a limit with no known end again. The pause is as long as the limit has lasted, so it doubles. */
export function nextRetry(limitedSince: Date, now: Date) {
  const lasted = now.getTime() - limitedSince.getTime();
  return new Date(now.getTime() + Math.min(Math.max(lasted, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS));
}

export const heldBy = ({ resetsAt, retryAt }: UsageLimit): LimitWait => ({
  status: 'held',
  resetsAt,
  continuesAt: retryAt,
  fallback: null,
});

/** How a chat waits after its own turn met the limit. */
export function waitAfterLimit(limit: UsageLimit, retry: LimitRetry | null, now: Date): LimitWait {
  const { resetsAt, retryAt } = limit;
  const before = retry?.waitsAgain;
  if (before?.status === 'held') return heldBy(limit);
  // An early try does not use up what a person scheduled.
  if (before?.status === 'scheduled' && !isPast(before.continuesAt, now)) {
    const isTooEarly = resetsAt !== null && isPast(before.continuesAt, new Date(retryAt));
    return { status: 'scheduled', resetsAt, continuesAt: isTooEarly ? retryAt : before.continuesAt, fallback: null };
  }
  return { status: 'offered', resetsAt, continuesAt: null, fallback: null };
}

/** A wait, brought up to date with its account's limit, or `over` if the chat goes on now. No limit means it lifted. */
export function reviewWait(wait: LimitWait, limit: UsageLimit | null, now: Date): LimitWait | 'over' {
  if (!limit) {
    if (wait.status !== 'offered') return 'over';
    return isPast(wait.resetsAt, now) ? wait : { ...wait, resetsAt: now.toISOString() };
  }
  const { resetsAt, retryAt } = limit;
  const current: LimitWait =
    wait.status === 'held' ? { ...wait, resetsAt, continuesAt: retryAt } : { ...wait, resetsAt };
  return isPast(current.continuesAt, now) ? 'over' : current;
}

/** The wait that says most about a task: one that needs a person comes first. */
export function limitWaitOf<Session extends { limitWait: LimitWait | null }>({ sessions }: { sessions: Session[] }) {
  const session =
    sessions.find(({ limitWait }) => limitWait?.status === 'offered') ?? sessions.find(({ limitWait }) => limitWait);
  return session?.limitWait ? { session, wait: session.limitWait } : null;
}
