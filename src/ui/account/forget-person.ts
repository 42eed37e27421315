import { forgetDrafts } from '@/store/drafts';
import { forgetOutbox } from '@/store/outbox';

const STORAGE_KEY = 'taskproof.person';

/** Clears drafts, unsent messages and the push subscription, so that whoever signs in next gets none of them. */
export async function forgetPerson() {
  forgetDrafts();
  forgetOutbox();
  const { ownSubscription } = await import('../push/subscription');
  await (await ownSubscription())?.unsubscribe();
}

/**
 * Clears the previous person's data if their sign-in ended without a sign-out: it expired, or was revoked or replaced.
 */
export async function forgetAllBut(userId: string) {
  if ((localStorage.getItem(STORAGE_KEY) ?? userId) !== userId) await forgetPerson().catch(console.warn);
  localStorage.setItem(STORAGE_KEY, userId);
}
