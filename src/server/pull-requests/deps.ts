import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import type { Host } from '@/host/host';
import type { Branches } from '../branches/branches';
import type { Db } from '../db/database';
import type { PullRequestRow } from '../db/schema/pull-requests';
import type { Feedback } from '../feedback/feedback';
import type { ForgeClient } from '../forges/forge-client';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import type { Receipts } from '../proof/receipts';
import type { Deliveries } from '../workspaces/deliveries';
import type { Fetcher } from '../workspaces/fetcher';

export interface PullRequestDeps {
  db: Db;
  log: EventLog;
  clock: Clock;
  logger: Logger;
  host: Host;
  publicUrl: URL | undefined;
  forges: Forges;
  fetcher: Fetcher;
  deliveries: Deliveries;
  receipts: Receipts;
}

export interface FollowingDeps extends PullRequestDeps {
  branches: Branches;
  feedback: Feedback;
}

/** Calls a pull request's forge with that person's token, or without one with the project's. */
export const askForge = <Result>(
  { forges }: PullRequestDeps,
  { projectId, forgeId }: Pick<PullRequestRow, 'projectId' | 'forgeId'>,
  userId: string | null,
  work: (client: ForgeClient) => Promise<Result>,
) => forges.call({ projectId, userId }, forgeId, work);
