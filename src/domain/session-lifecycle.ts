import { isLive, refusesSends, type SessionState } from './session';
import { isActive, type TaskState } from './task';

interface Lifecycle {
  state: SessionState;
  /** Grows whenever a launch begins or a runtime is released. Events from an older generation are dropped. */
  generation: number;
  hasRuntime: boolean;
  /** The state before the current launch began. A launch that is stopped or fails returns to it. */
  claimedFrom: SessionState;
  stopping: boolean;
  followUp: boolean;
}

export type LifecycleEvent =
  | 'wake'
  | 'ready'
  | 'start_failed'
  | 'turn_started'
  | 'turn_ended'
  | 'runtime_gone'
  | 'stop'
  | 'end'
  | 'cancel'
  | 'fail'
  | 'take_over'
  | 'task_completed';

export const newLifecycle: Lifecycle = {
  state: 'created',
  generation: 0,
  hasRuntime: false,
  claimedFrom: 'created',
  stopping: false,
  followUp: false,
};

/** The session after an event, or null if the event does not apply to it as it stands. */
export function advance(session: Lifecycle, event: LifecycleEvent, taskState: TaskState): Lifecycle | null {
  const { state, claimedFrom } = session;
  const idleState = taskState === 'completed' ? 'completed' : 'waiting_for_input';
  const releaseRuntime = (next: SessionState) => ({
    ...session,
    state: next,
    generation: session.generation + 1,
    hasRuntime: false,
    stopping: false,
  });
  const abandonStart = () => releaseRuntime(isLive(claimedFrom) ? idleState : claimedFrom);

  switch (event) {
    case 'wake':
      if (state === 'starting' || session.hasRuntime) return null;
      return {
        ...releaseRuntime('starting'),
        claimedFrom: state,
        followUp: session.followUp || (state === 'completed' && isActive(taskState)),
      };
    case 'ready':
      return state === 'starting' ? { ...session, state: 'waiting_for_input', hasRuntime: true } : null;
    case 'start_failed':
      if (state !== 'starting') return null;
      return claimedFrom === 'created' ? releaseRuntime('failed') : abandonStart();
    case 'turn_started':
      return state === 'waiting_for_input' && session.hasRuntime ? { ...session, state: 'running' } : null;
    case 'turn_ended':
      return state === 'running' ? { ...session, state: 'waiting_for_input', stopping: false } : null;
    case 'runtime_gone':
      return session.hasRuntime ? releaseRuntime(idleState) : null;
    case 'stop':
      if (state === 'starting') return abandonStart();
      return state === 'running' && !session.stopping ? { ...session, stopping: true } : null;
    case 'end':
      return isLive(state) ? releaseRuntime('completed') : null;
    case 'cancel':
      return isLive(state) ? releaseRuntime('cancelled') : null;
    case 'fail':
      return isLive(state) ? releaseRuntime('failed') : null;
    case 'take_over':
      if (refusesSends(state)) return null;
      return {
        ...session,
        followUp: false,
        state: state === 'completed' ? 'waiting_for_input' : state,
        claimedFrom: claimedFrom === 'completed' ? 'waiting_for_input' : claimedFrom,
      };
    case 'task_completed':
      return state === 'waiting_for_input' && !session.hasRuntime ? { ...session, state: 'completed' } : null;
  }
}

/** The one answer to whether a session's turns may move its task. */
export const drivesWorkflow = (
  session: { id: string; followUp: boolean },
  task: { state: TaskState; primarySessionId: string | null },
) => isActive(task.state) && task.primarySessionId === session.id && !session.followUp;
