import { Hono } from 'hono';
import { identifier } from '@/domain/fields';
import { forgedWebhook, receiveWebhook } from '../../forges/webhooks';
import type { Services } from '../../services';

/** A forge is nobody's account here. Its signature stands for one. */
export const webhookRoutes = (services: Services) =>
  new Hono().post('/:forgeId', async (c) => {
    const forgeId = identifier.safeParse(c.req.param('forgeId'));
    if (!forgeId.success) throw forgedWebhook();
    const body = Buffer.from(await c.req.arrayBuffer());
    return c.json(await receiveWebhook(services, forgeId.data, { headers: c.req.raw.headers, body }));
  });
