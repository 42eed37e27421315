import { identifier, requiredText } from '@/domain/fields';
import { chatAddress } from '@/domain/session-input';
import type { Services } from '../../services';
import { attachImage, readFile } from '../../sessions/files';
import { authenticatedRoutes } from './authenticated';
import { queryInput } from './input';

const uploadQuery = chatAddress.extend({ name: requiredText(255) });

export const fileRoutes = (services: Services) =>
  authenticatedRoutes(services)
    .post('/', queryInput(uploadQuery), async (c) => {
      const { name, ...address } = c.var.input;
      const image = new File([await c.req.arrayBuffer()], name, { type: c.req.header('content-type') });
      return c.json(await attachImage(services.db, c.var.actor, address, image));
    })
    .get('/:id', async (c) => {
      const { content, mediaType } = await readFile(services.db, c.var.actor, identifier.parse(c.req.param('id')));
      return c.body(new Uint8Array(content), 200, {
        'content-type': mediaType,
        'cache-control': 'private, no-cache',
      });
    });
