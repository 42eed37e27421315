import type { ChatEvent, ProjectEvent } from '@/domain/live';

/** A gapless, ordered series of events. */
export interface Stream<Event> {
  id: string;
  projectId: string;
  /** Never set: it ties a stream to its events for the type checker. */
  carries?: Event;
}

export const projectStream = (projectId: string): Stream<ProjectEvent> => ({ id: projectId, projectId });

export const chatStream = (session: { id: string; projectId: string }): Stream<ChatEvent> => ({
  id: session.id,
  projectId: session.projectId,
});
