import type { ChosenSettings } from './agent-options';
import type { Attachment } from './message';

/** What was chosen in New task. It waits on the task for its first chat, which may begin in a later step. */
export interface Opening {
  /** The agent that `settings` were chosen for. */
  agentId: string;
  settings: ChosenSettings;
  planFirst: boolean;
  attachments: Attachment[];
}
