import { useLayoutEffect, useMemo } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Attachment } from '@/domain/message';
import { newRequestKey } from './api';
import { storeDraft, useDrafts } from './draft-storage';
import { projectKey } from './open-project';

interface ComposerFields {
  text: string;
  attachments: Attachment[];
}

type Change<Fields> = Partial<Fields> | ((fields: Fields) => Partial<Fields>);

export function editDraft<Fields extends object>(name: string, empty: Fields, change: Change<Fields>) {
  const fields = { ...empty, ...useDrafts.getState()[name]?.fields };
  const changed = typeof change === 'function' ? change(fields) : change;
  storeDraft(name, { fields: { ...fields, ...changed }, requestKey: newRequestKey() });
}

export function readDraft<Fields extends object>(name: string, empty: Fields) {
  const draft = useDrafts.getState()[name];
  return { fields: { ...empty, ...draft?.fields }, requestKey: draft?.requestKey };
}

/** Forgets the draft that was sent. Returns false, and keeps it, if it has been edited since. */
export function clearDraft(name: string, sentKey: string | undefined) {
  if (useDrafts.getState()[name]?.requestKey !== sentKey) return false;
  storeDraft(name, undefined);
  return true;
}

/** Renders again only when what `select` gives has changed, compared one level deep. */
export const useDraftPart = <Fields extends object, Part>(
  name: string,
  empty: Fields,
  select: (fields: Fields) => Part,
) => useDrafts(useShallow((drafts) => select({ ...empty, ...drafts[name]?.fields })));

/** What a person has typed and not yet sent. It survives reloads and failures. `empty` must keep its identity. */
export function useDraft<Fields extends object>(name: string, empty: Fields) {
  const draft = useDrafts((drafts) => drafts[name]);
  const actions = useMemo(
    () => ({
      edit: (change: Change<Fields>) => editDraft(name, empty, change),
      clear: (sentKey: string | undefined) => clearDraft(name, sentKey),
    }),
    [name, empty],
  );
  return { fields: { ...empty, ...draft?.fields }, requestKey: draft?.requestKey, ...actions };
}

/** For a draft that belongs to no task or chat, such as a new task's: each project has its own. */
export function useProjectDraftName(name: string) {
  const key = projectKey(name);
  // Release 0.1.0 kept one for all projects. The first project to ask for it gets it.
  useLayoutEffect(() => {
    const { [name]: shared, [key]: own } = useDrafts.getState();
    if (!shared) return;
    storeDraft(key, own ?? shared);
    storeDraft(name, undefined);
  }, [name, key]);
  return key;
}

export const useProjectDraft = <Fields extends object>(name: string, empty: Fields) =>
  useDraft(useProjectDraftName(name), empty);

/** Returns a message to its chat's composer, ahead of anything typed since. */
export function returnToComposer(sessionId: string, { text, attachments }: ComposerFields) {
  editDraft<ComposerFields>(sessionId, { text: '', attachments: [] }, (typed) => ({
    text: [text, typed.text].filter(Boolean).join('\n'),
    attachments: [...attachments, ...typed.attachments],
  }));
}

export function moveDraft(fromSessionId: string, toSessionId: string) {
  const { fields, requestKey } = readDraft<ComposerFields>(fromSessionId, { text: '', attachments: [] });
  if (!fields.text && fields.attachments.length === 0) return;
  returnToComposer(toSessionId, fields);
  clearDraft(fromSessionId, requestKey);
}

export function forgetDrafts() {
  for (const name of Object.keys(useDrafts.getState())) storeDraft(name, undefined);
}
