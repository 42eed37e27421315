import { identifier } from '@/domain/fields';
import { imageTypes } from '@/domain/message';
import { uploadInput } from '@/domain/session-input';
import type { Services } from '../../services';
import { readFile, uploadFile } from '../../sessions/files';
import { authenticatedRoutes } from './authenticated';
import { contentDisposition } from './content-disposition';
import { queryInput } from './input';

/** Images and plain text are shown. Anything else is a download, so that no file can run as a page of ours. */
function shownType(mediaType: string) {
  if (mediaType.startsWith('text/plain')) return 'text/plain; charset=utf-8';
  return imageTypes.includes(mediaType) ? mediaType : null;
}

export const fileRoutes = (services: Services) =>
  authenticatedRoutes(services)
    .post('/', queryInput(uploadInput), async (c) =>
      c.json(await uploadFile(services, c.var.actor, c.var.input, Buffer.from(await c.req.arrayBuffer()))),
    )
    .get('/:id', async (c) => {
      const file = await readFile(services.db, c.var.actor, identifier.parse(c.req.param('id')));
      const type = shownType(file.mediaType);
      return c.body(new Uint8Array(file.content), 200, {
        'content-type': type ?? 'application/octet-stream',
        'content-disposition': contentDisposition(type ? 'inline' : 'attachment', file.name),
        'cache-control': 'private, no-cache',
      });
    });
