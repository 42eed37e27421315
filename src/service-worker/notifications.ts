import type { PushMessage } from '@/domain/push-reason';
import { notifications as en } from '@/ui/copy/en/notifications';
import { notifications as zh } from '@/ui/copy/zh/notifications';

/** A task has one notification at a time: a newer one takes the place of the last. */
export function showPushes(worker: ServiceWorkerGlobalScope) {
  const urlOf = (path: string) => new URL(path, worker.location.origin);

  function show({ reason, title, detail, path, locale }: PushMessage) {
    const body = [(locale.startsWith('zh') ? zh : en)[reason], detail].filter(Boolean).join('\n');
    const options = {
      body,
      lang: locale,
      icon: '/icons/192.png',
      tag: urlOf(path).pathname,
      renotify: true,
      data: path,
    };
    return worker.registration.showNotification(title, options);
  }

  /** Another page may hold unsaved work, so only the task's own is reused. */
  async function open({ href, pathname }: URL) {
    const pages = await worker.clients.matchAll({ type: 'window' });
    const own = pages.find(({ url }) => urlOf(url).pathname === pathname);
    await (own ? Promise.all([own.navigate(href), own.focus()]) : worker.clients.openWindow(href));
  }

  worker.addEventListener('push', (event) => {
    if (event.data) event.waitUntil(show(event.data.json()));
  });
  worker.addEventListener('notificationclick', (event) => {
    event.notification.close();
    event.waitUntil(open(urlOf(event.notification.data)));
  });
}
