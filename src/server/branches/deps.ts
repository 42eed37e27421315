import type { Logger } from 'pino';
import type { Clock } from '@/common/clock';
import type { Host } from '@/host/host';
import type { Db } from '../db/database';
import type { Forges } from '../forges/forges';
import type { EventLog } from '../live/event-log';
import type { Deliveries } from '../workspaces/deliveries';
import type { Fetcher } from '../workspaces/fetcher';
import type { Snapshots } from '../workspaces/snapshots';
import type { WorkspaceActivity } from '../workspaces/workspace-activity';
import type { Workspaces } from '../workspaces/workspaces';
import type { Standings } from './standings';

export interface BranchDeps {
  db: Db;
  log: EventLog;
  clock: Clock;
  logger: Logger;
  host: Host;
  activity: WorkspaceActivity;
  forges: Forges;
  fetcher: Fetcher;
  workspaces: Workspaces;
  snapshots: Snapshots;
  deliveries: Deliveries;
}

/** What is needed to change a checkout. Every such change runs in the workspace's queue. */
export interface MovingDeps extends BranchDeps {
  standings: Standings;
  /** The server is closing. What is cut short stays stored, and is taken up at the next start. */
  closing: AbortSignal;
}
