import { expect } from '@playwright/test';
import { Program } from '../test/support/program.js';
import { PushReceiver } from '../test/support/push-receiver.js';
import { button, testWithOwnServer, transcript } from './support/fixtures.js';

const test = testWithOwnServer.extend({
  receiver: async ({ scratch }, use) => use(await PushReceiver.start(scratch)),
  program: async ({ scratch, receiver }, use) =>
    use(await (await Program.create(scratch, { TASKPROOF_PUSH_ORIGINS: receiver.origin })).serve()),
});

test.use({ serviceWorkers: 'allow', permissions: ['notifications'] });

/** Chromium subscribes only through its maker's service, so the loopback receiver stands in for that one step. */
function subscribeTo(details) {
  const subscription = {
    ...details,
    toJSON: () => details,
    unsubscribe: async () => localStorage.removeItem('subscribed'),
  };
  PushManager.prototype.getSubscription = async () => (localStorage.getItem('subscribed') ? subscription : null);
  PushManager.prototype.subscribe = async () => localStorage.setItem('subscribed', 'yes') ?? subscription;
}

/** Listing notifications makes Chromium forget one that is stored but not yet on screen, so a test must not poll. */
function noteWhenShown() {
  const show = registration.showNotification.bind(registration);
  self.notificationShown = new Promise((resolve) => {
    registration.showNotification = (...args) => show(...args).then(resolve);
  });
}

test('a request is pushed unless it is on screen, and its notification opens that chat', { tag: '@phone' }, async ({
  page,
  context,
  app,
  program,
  agent,
  receiver,
}) => {
  const inbox = receiver.addInbox();
  await context.addInitScript(subscribeTo, inbox.subscription);
  await app.open('/settings/account');
  await button(page, 'Turn on').click();
  await button(page, 'Send a test').click();
  await expect.poll(() => inbox.messages).toMatchObject([{ reason: 'test' }]);

  const { id: taskId } = await app.create({ title: 'Tidy up', agentId: agent.id });
  const turn = await agent.nextTurn();
  const asked = turn.ask('Delete the cache');
  await expect.poll(() => inbox.messages).toHaveLength(2);

  const devtools = await context.newCDPSession(page);
  const registered = new Promise((resolve) =>
    devtools.on(
      'ServiceWorker.workerRegistrationUpdated',
      ({ registrations }) => registrations[0] && resolve(registrations[0]),
    ),
  );
  await devtools.send('ServiceWorker.enable');
  const { registrationId } = await registered;
  const [worker] = context.serviceWorkers();
  await worker.evaluate(noteWhenShown);
  await devtools.send('ServiceWorker.deliverPushMessage', {
    origin: program.url,
    registrationId,
    data: JSON.stringify(inbox.messages[1]),
  });
  const shown = await worker.evaluate(async () => {
    await self.notificationShown;
    return (await registration.getNotifications()).map(({ title, body }) => [title, body]);
  });
  expect(shown).toEqual([['Tidy up', 'Asks for permission\nDelete the cache']]);

  await app.open(`/tasks/${taskId}`);
  await expect(transcript(page)).toBeVisible();
  await worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    dispatchEvent(new NotificationEvent('notificationclick', { notification }));
  });
  await expect(page).toHaveURL(program.url + inbox.messages[1].path);
  await button(page, 'Yes').click();
  await asked;
  turn.end();
  await program.api.tasks.wait.query({ taskId });

  await app.open('/settings/account');
  await button(page, 'Turn off').click();
  await expect(button(page, 'Turn on')).toBeEnabled();
  expect(inbox.messages).toHaveLength(2);
});
