import { homedir } from 'node:os';
import type { Clock } from '@/common/clock';
import type { HostContext } from '../context';
import { createClones } from './clones';
import { createFetches } from './fetches';
import type { Remotes } from './remotes';

export const createRemotes = (context: HostContext, clock: Clock): Remotes => ({
  main: context.workers.unconfined.describeMainRemote,
  recentBranches: context.workers.unconfined.recentRemoteBranches,
  baseTip: context.workers.unconfined.baseTip,
  browse: (typed) => context.workers.unconfined.listServerFolders(typed, context.env.HOME ?? homedir()),
  ...createFetches(context, clock),
  ...createClones(context, clock),
});
