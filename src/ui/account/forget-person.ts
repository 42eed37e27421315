import { forgetDrafts } from '@/store/drafts';
import { forgetOutbox } from '@/store/outbox';

const STORAGE_KEY = 'taskproof.person';

/** Nothing of one person's is left for whoever signs in next. */
export async function forgetPerson() {
  forgetDrafts();
  forgetOutbox();
  const { ownSubscription } = await import('../push/subscription');
  await (await ownSubscription())?.unsubscribe();
}

/** A sign-in can also end unseen: it expires, is revoked, or is replaced by pairing. */
export async function forgetAllBut(userId: string) {
  if ((localStorage.getItem(STORAGE_KEY) ?? userId) !== userId) await forgetPerson().catch(console.warn);
  localStorage.setItem(STORAGE_KEY, userId);
}
