import type { FormBody } from './agent-form';
import type { FileDiff } from './diff';
import type { NoticeCode } from './notice';

export const permissionKinds = ['allow_once', 'allow_always', 'reject_once', 'reject_always'] as const;
export type PermissionKind = (typeof permissionKinds)[number];

/** The media types of the attachments that count as images. */
export const imageTypes = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'];

export interface Attachment {
  id: string;
  name: string;
  /** Those of release 0.1.0 have neither of these, and are images. */
  mediaType?: string;
  bytes?: number;
}

export interface PermissionOption {
  optionId: string;
  name: string;
  kind: PermissionKind;
}

export interface ToolDetail {
  input: string;
  output: string;
  diffs: FileDiff[];
  /** Set when the above was cut to the cap: the stored file that holds all of it. */
  overflow: { fileId: string; characters: number } | null;
}

export type ToolStatus = 'pending' | 'in_progress' | 'completed' | 'failed' | 'unfinished';

interface PlanEntry {
  text: string;
  status: 'pending' | 'in_progress' | 'completed';
}

export type PermissionAnswer =
  { status: 'open' } | { status: 'expired' } | { status: 'answered'; option: PermissionOption; by: string };

type QuestionAnswer = { status: 'open' } | { status: 'expired' } | { status: 'answered'; by: string };

export type MessageBody =
  /**
   * `author` is null for a prompt that the workflow sent. When that prompt is only the task's description, `requester`
   * names the person who made the task. `planFirst` marks one whose turn began with Plan first on.
   * `briefing` is what the agent was told along with it, which a rebuilt conversation must say again.
   */
  | {
      kind: 'user';
      author: string | null;
      requester?: string;
      attachments: Attachment[];
      planFirst?: true;
      briefing?: string;
    }
  | { kind: 'agent' }
  | { kind: 'thought' }
  | { kind: 'plan'; entries: PlanEntry[] }
  /** A subagent's call has as `parentId` the message of the call that started the subagent, which `isParent`. */
  | {
      kind: 'tool';
      toolKind: string;
      status: ToolStatus;
      detail: ToolDetail;
      exitCode?: number;
      parentId?: string;
      isParent?: true;
    }
  /** `plan` is the whole plan, in Markdown, if the request is to approve one. */
  | { kind: 'permission'; options: PermissionOption[]; answer: PermissionAnswer; detail: ToolDetail; plan?: string }
  | FormBody
  /**
   * The answer is the person's next message. One `isInProse` repeats the close of the reply before it.
   * With `plan`, its text is a plan to approve.
   */
  | { kind: 'question'; choices: string[]; answer: QuestionAnswer; isInProse?: true; plan?: { changedFiles: boolean } }
  | { kind: 'notice'; code: NoticeCode };

export interface MessageDraft {
  id: string;
  /** What was said; a tool call's or request's title; a notice's cause. */
  text: string;
  body: MessageBody;
}

export interface Message extends MessageDraft {
  /** Counts from 1 within a session, without gaps. */
  position: number;
  createdAt: string;
}

export type MessageOf<Kind extends MessageBody['kind']> = Message & { body: Extract<MessageBody, { kind: Kind }> };

export const isKind = <Kind extends MessageBody['kind']>(message: Message, kind: Kind): message is MessageOf<Kind> =>
  message.body.kind === kind;

export interface QueuedMessage {
  id: string;
  text: string;
  author: string | null;
  attachments: Attachment[];
  /** Who is editing it. Meanwhile neither it nor those behind it go out. */
  editor: string | null;
  /** Null leaves the chat's Plan first as it is. */
  planFirst: boolean | null;
}

/** Addressed to a person. */
export const isRequest = (body: MessageBody) =>
  body.kind === 'permission' || body.kind === 'question' || body.kind === 'form';

/** Still waiting on the agent or on a person. */
export function isOpen(body: MessageBody) {
  if (isRequest(body)) return body.answer.status === 'open';
  return body.kind === 'tool' && (body.status === 'pending' || body.status === 'in_progress');
}

/** The body once nothing can answer or finish it any more. */
export function closed(body: MessageBody): MessageBody {
  if (!isOpen(body)) return body;
  if (isRequest(body)) return { ...body, answer: { status: 'expired' } };
  return body.kind === 'tool' ? { ...body, status: 'unfinished' } : body;
}
