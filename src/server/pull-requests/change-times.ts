import type { ForgeKind } from '@/domain/forge';
import type { PullRequestRow } from '../db/schema/pull-requests';

/**
 * For this long after a change, another may leave a pull request's time as it is. Times are in seconds, and GitLab moves
 * one for a comment at most once a minute.
 */
const resolutionsMs: Record<ForgeKind, number> = { github: 1000, gitea: 1000, gitlab: 61_000 };
const MARGIN_MS = 1000;

/** `newest` is the time of the repository's newest change, as listed before the pull request was read. */
export interface ForgeTime {
  kind: ForgeKind;
  newest: string | undefined;
}

export const byTime = (a: string, b: string) => Date.parse(a) - Date.parse(b);

/** Whether a read that began at `readAt` can have been followed by a change that the forge's time does not show. */
export function mayHideChange(
  { forgeUpdatedAt, changedAt }: Pick<PullRequestRow, 'forgeUpdatedAt' | 'changedAt'>,
  readAt: Date,
  { kind, newest = forgeUpdatedAt }: ForgeTime,
) {
  const resolution = resolutionsMs[kind];
  return byTime(newest, forgeUpdatedAt) < resolution && readAt.getTime() - changedAt.getTime() < resolution + MARGIN_MS;
}
