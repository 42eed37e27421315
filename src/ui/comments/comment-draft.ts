import type { PlanSubject } from '@/domain/comment';
import { editDraft, useDraftPart } from '@/store/drafts';
import { workIdOf } from '@/store/work-id';

export const noText = { text: '' };

/** A form is open for as long as its draft exists, so it is still there after a reload. */
export const useIsWriting = (draft: string) =>
  useDraftPart<{ text?: string }, boolean>(draft, {}, ({ text }) => text !== undefined);

/** The draft that a person has just opened, as opposed to one that is back after a reload. Only it takes the focus. */
let justOpened: string | null = null;

export function startWriting(draft: string, fields: object = {}) {
  justOpened = draft;
  editDraft(draft, noText, fields);
}

export function takesFocus(draft: string) {
  return justOpened === draft;
}

export const planDraft = (taskId: string, source: PlanSubject['source']) =>
  `comment ${workIdOf(taskId)} ${source} plan`;
