import { failureText } from '@/domain/workspace';

export const workspaceFailure = {
  workspaceFailure: {
    cause: failureText,
    retry: 'Retry',
    repairFirst: 'Retry helps once that has been put right.',
    recreateOrRepair: 'Recreate makes it again. Retry helps only if you have put it back yourself.',
    details: 'Details',
    startedBy: '{time}, by {name}',
    recreate: 'Recreate…',
    recreateTitle: 'Recreate the workspace?',
    recreateHint:
      'The missing checkout is made again from its last snapshot, without edits made since. A folder that stands in its place is moved aside, and named here. Messages that waited for the workspace are then sent.',
    recreateAction: 'Recreate',
    detail: {
      operation: 'Operation',
      repository: 'Repository',
      stage: 'Stage',
      cause: 'Cause',
      started: 'Started',
      id: 'Workspace',
    },
  },
};
