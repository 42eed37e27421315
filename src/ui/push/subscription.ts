import { api } from '@/store/api';

/** Browsers offer push over HTTPS or on localhost only, and iPhones only to an app on the Home Screen. */
export const canPush = () => 'serviceWorker' in navigator && 'PushManager' in window;

export const ownSubscription = async () =>
  canPush() ? (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription() : undefined;

function register(subscription: PushSubscription, locale: string) {
  const { p256dh = '', auth = '' } = subscription.toJSON().keys ?? {};
  return api.push.subscribe.mutate({ endpoint: subscription.endpoint, keys: { p256dh, auth }, locale });
}

/** Needs the notification permission. An older subscription may be for another server's key, so it is removed first. */
export async function turnPushOn(publicKey: string, locale: string) {
  await (await ownSubscription())?.unsubscribe();
  const { pushManager } = await navigator.serviceWorker.ready;
  await register(await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey }), locale);
}

export async function turnPushOff() {
  await api.push.unsubscribe.mutate();
  await (await ownSubscription())?.unsubscribe();
}

/** Registers the subscription again, because browsers replace subscriptions and people change their language. */
export async function renewPush(locale: string) {
  const subscription = await ownSubscription();
  if (subscription) await register(subscription, locale);
}
