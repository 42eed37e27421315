/** One person's open page. With a task, that task is on their screen. */
export interface Visit {
  userId: string;
  taskId: string | null;
  isTyping: boolean;
}

export interface PresenceFrame {
  type: 'visits';
  visits: Visit[];
}

/** How long one report of typing holds. */
export const TYPING_MS = 5000;
