import type { MessageBody } from './message';

export const LONGEST_QUERY = 200;
export const SEARCH_PAGE = 20;

export interface ExcerptPart {
  text: string;
  isMatch: boolean;
}

export interface SearchResult {
  task: { id: string; title: string; archived: boolean };
  sessionId: string;
  messageId: string;
  position: number;
  kind: MessageBody['kind'];
  /** A person's or an agent's name; null for a prompt that the workflow sent. */
  speaker: string | null;
  createdAt: string;
  excerpt: ExcerptPart[];
}

export interface SearchPage {
  /** Newest first. */
  items: SearchResult[];
  /** Where to go on from, or null at the end. A page can be short, or even empty, and still have one after it. */
  next: string | null;
  /** Some messages are not in the index yet, so results may be missing. */
  isIndexing: boolean;
}

/** The address that opens the chat at a result. The query says which words to mark there. */
export function resultPath({ task, sessionId, position }: SearchResult, query: string) {
  // Without `work`, a scheduled task would show its runs.
  return `/tasks/${task.id}?work&${new URLSearchParams({ chat: sessionId, message: String(position), q: query })}`;
}
