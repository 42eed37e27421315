import { create } from 'zustand';

export interface Draft {
  fields: object;
  /** Changes with every edit. Sending an unchanged draft again, even after a reload, is a retry. */
  requestKey: string;
}

/** Each draft is an item of its own in the browser's storage, so that a keystroke rewrites only that draft. */
const PREFIX = 'taskproof.draft ';
/** Release 0.1.0 kept all drafts in this one item. */
const OLD_DRAFTS_ITEM = 'taskproof.drafts';

/** The drafts by name. They survive a reload, and are the same in every tab. Only `storeDraft` changes them. */
export const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

export function storeDraft(name: string, draft: Draft | undefined) {
  useDrafts.setState({ [name]: draft });
  if (draft) localStorage.setItem(PREFIX + name, JSON.stringify(draft));
  else localStorage.removeItem(PREFIX + name);
}

function readItem<Value>(item: string): Value | undefined {
  try {
    return JSON.parse(localStorage.getItem(item) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

function load(item: string) {
  if (item.startsWith(PREFIX)) useDrafts.setState({ [item.slice(PREFIX.length)]: readItem<Draft>(item) });
}

function migrateOldDrafts() {
  const drafts = readItem<{ state?: Record<string, Draft> }>(OLD_DRAFTS_ITEM)?.state ?? {};
  // Removed first, so that the copies fit in the storage's quota.
  localStorage.removeItem(OLD_DRAFTS_ITEM);
  for (const [name, draft] of Object.entries(drafts)) storeDraft(name, draft);
}

if (typeof window !== 'undefined') {
  for (const item of Object.keys(localStorage)) load(item);
  migrateOldDrafts();
  // From storage, because the event's own value may be older than what is there by now.
  window.addEventListener('storage', ({ key }) => key && load(key));
}
