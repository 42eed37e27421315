import type { Control, Execution } from './task';

/** How an attempt ended, in English, for the CLI and the English catalogue. It never quotes a process's output. */
export const endingText = {
  succeeded: 'It ran to its end.',
  failed: 'It ended with an error.',
  read_only_changed: 'It was read-only, and the files are not as they were.',
  budget: 'A budget ran out.',
  cancelled: 'It was cancelled.',
  lost: 'Nobody saw how it ended.',
  could_not_start: 'Its agent could not be started.',
  agent_changed: 'The agent was changed or removed after it was planned.',
  workspace_changed: 'The workspace was moved, or went to another commit, after it was planned.',
  checks_changed: 'One of its checks was changed or removed after it was planned.',
} as const;
export type AttemptEnding = keyof typeof endingText;

export interface AttemptState {
  /** `ending`: the outcome is decided, but its processes are still being stopped and its files read. */
  stage: 'planned' | 'running' | 'ending' | 'ended';
  approval: 'unneeded' | 'needed' | 'requested' | 'approved' | 'consumed' | 'rejected';
  ending: AttemptEnding | null;
}

export type AttemptEvent =
  | { type: 'request' | 'approve' | 'consume' | 'reject' | 'expire' | 'launch' }
  | { type: 'end'; ending: AttemptEnding }
  | { type: 'finish'; brokeReadOnly: boolean };

export const plannedState = (needsApproval: boolean): AttemptState => ({
  stage: 'planned',
  approval: needsApproval ? 'needed' : 'unneeded',
  ending: null,
});

/** The attempt after an event, or null if the event does not apply to it as it stands. */
export function advanceAttempt({ stage, approval, ending }: AttemptState, event: AttemptEvent): AttemptState | null {
  const changeApproval = (from: AttemptState['approval'][], to: AttemptState['approval']) =>
    stage === 'planned' && from.includes(approval) ? { stage, approval: to, ending } : null;

  switch (event.type) {
    case 'request':
      return changeApproval(['unneeded', 'needed'], 'requested');
    case 'approve':
      return changeApproval(['requested'], 'approved');
    case 'consume':
      return changeApproval(['approved'], 'consumed');
    case 'reject':
      return changeApproval(['requested'], 'rejected');
    case 'expire':
      return changeApproval(['requested', 'approved', 'consumed'], 'needed');
    case 'launch':
      return canLaunch({ stage, approval, ending }) ? { stage: 'running', approval, ending } : null;
    case 'end':
      if (stage === 'running') return { stage: 'ending', approval, ending: event.ending };
      if (stage !== 'planned' || event.ending === 'succeeded') return null;
      return { stage: 'ended', approval: approval === 'requested' ? 'needed' : approval, ending: event.ending };
    case 'finish': {
      const last = event.brokeReadOnly && ending === 'succeeded' ? 'read_only_changed' : ending;
      return stage === 'ending' ? { stage: 'ended', approval, ending: last } : null;
    }
  }
}

export const canLaunch = ({ stage, approval }: AttemptState) =>
  stage === 'planned' && (approval === 'unneeded' || approval === 'consumed');

export const canRetry = ({ stage, approval }: AttemptState) => stage === 'ended' || approval === 'rejected';

const controlFailures: AttemptEnding[] = [
  'lost',
  'could_not_start',
  'agent_changed',
  'workspace_changed',
  'checks_changed',
];

export function controlOf({ stage, approval, ending }: AttemptState): Control {
  if (ending) return controlFailures.includes(ending) ? 'control_failure' : 'ready';
  if (stage === 'planned' && (approval === 'requested' || approval === 'approved')) return 'awaiting_approval';
  return approval === 'rejected' ? 'policy_hold' : 'ready';
}

export function executionOf({ stage, ending }: AttemptState): Execution {
  if (stage !== 'ended') return stage === 'planned' ? 'queued' : 'running';
  if (ending === 'lost' || ending === 'could_not_start') return 'lost';
  return ending === 'succeeded' || ending === 'failed' || ending === 'read_only_changed' ? 'finished' : 'cancelled';
}
