import type { LineAnchor } from './line-anchor';
import type { ReviewDecision } from './task-review';

export interface LinesSubject extends LineAnchor {
  kind: 'lines';
  repositoryId: string;
  path: string;
  /** `old` for lines that the change removes. */
  side: 'old' | 'new';
}

export interface PlanSubject {
  kind: 'plan';
  /** A plan that the agent proposed in a chat, or the one that it saved for the task. */
  source: 'chat' | 'saved';
  /** One paragraph, heading or list item of it, as Markdown. */
  quote: string;
}

/** What a thread is about. */
export type ThreadSubject =
  | LinesSubject
  | PlanSubject
  | { kind: 'note' }
  /** What a reviewer said with a decision. Its first comment can be empty. */
  | { kind: 'review'; decision: ReviewDecision };

export interface Comment {
  id: string;
  authorId: string;
  author: string;
  text: string;
  createdAt: string;
  isEdited: boolean;
}

/** People's talk about a task. No agent reads it until a person sends it. */
export interface CommentThread<Subject = ThreadSubject> {
  id: string;
  subject: Subject;
  /** Oldest first, and never empty. */
  comments: Comment[];
  /** The name of whoever resolved it. */
  resolvedBy: string | null;
  /** The name of whoever sent it to the agent. Null again once someone adds to it. */
  sentBy: string | null;
  createdAt: string;
}

export type ThreadOn<Kind extends ThreadSubject['kind']> = CommentThread<Extract<ThreadSubject, { kind: Kind }>>;

export const threadsOn = <Kind extends ThreadSubject['kind']>(threads: CommentThread[], ...kinds: Kind[]) =>
  threads.filter((thread): thread is ThreadOn<Kind> => kinds.some((kind) => kind === thread.subject.kind));

/** Where a thread's lines stand in the files as they are now. Null if they were changed or removed. */
export type LinesPlace = { path: string; start: number } | null;

export const lineRange = (start: number, count: number) => (count > 1 ? `${start}-${start + count - 1}` : `${start}`);
