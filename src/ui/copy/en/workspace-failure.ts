import { failureText } from '@/domain/workspace';

export const workspaceFailure = {
  workspaceFailure: {
    cause: failureText,
    retry: 'Retry',
    repairFirst: 'Retry helps once that has been put right.',
    recreateOrRepair: 'Recreate makes it again. Retry helps only if you have put it back yourself.',
    advice: {
      runner_lost: 'Retry helps if it is back.',
      runner_revoked: 'It cannot come back.',
      runner_version: 'Retry helps once the runner is back with the server’s version.',
      image_version: 'Give the repository an image with the server’s version, then retry.',
      no_runner: 'Start or resume one, then retry. Settings, Runners lists them.',
      no_other_runner: 'Start or resume one, then choose Recreate again.',
      no_engine: 'Start the server with that option, then retry.',
      engine_away: 'Retry helps once it answers again.',
      image_missing: 'Build or push it, or correct its name in the repository’s settings, then retry.',
      quota_full: 'Retry helps once others have ended, or the repository asks for less.',
      container_evicted: 'Its files are kept, and Retry starts another. It may need more memory.',
      container_failed: 'Any files that it had are kept, and Retry starts another.',
    },
    fromLog: 'From the set-up log',
    gone: {
      leftBehind:
        'Left behind on {name}: the open turn, edits by hand since the last one, ignored files, stashes and other branches.',
      recreate:
        'Recreate goes on elsewhere from the last snapshot. The agent there gets the conversation as a transcript.',
      title: 'Recreate the workspace elsewhere?',
      hint: 'It is made again from its last snapshot, and set up anew. What was written after that snapshot stays on {name}, and does not follow even if that runner comes back. The agent gets the conversation as a transcript. Messages that waited for the workspace are then sent.',
    },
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
