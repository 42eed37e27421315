import type { Attachment } from './message';

/** What a person chose for a chat that has not begun. Whatever is left out is as the agent's profile says. */
export interface ChatSettings {
  model?: string;
  mode?: string;
  /** The agent's other options, such as effort, by their ids. */
  options?: Record<string, string | boolean>;
}

/** What was chosen in New task. It waits on the task for its first chat, which may begin in a later step. */
export interface Opening {
  /** The agent that `settings` were chosen for. */
  agentId: string;
  settings: ChatSettings;
  planFirst: boolean;
  attachments: Attachment[];
}
