import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { changedImageInput, pathInput } from '@/domain/workspace-input';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';
import { contentDisposition } from './content-disposition';
import { queryInput } from './input';

/** A workspace file, whole. Images are shown; anything else is a download, so that no page of a repository runs as ours. */
export const workspaceFileRoutes = (services: Services) =>
  authenticatedRoutes(services)
    .get('/', queryInput(pathInput), async (c) => {
      const { actor, input } = c.var;
      const { content, imageType } = await services.workspace.rawFile(actor, input);
      return c.body(Readable.toWeb(Readable.from(content, { objectMode: false })) as ReadableStream, 200, {
        'content-type': imageType ?? 'application/octet-stream',
        'content-disposition': contentDisposition(imageType ? 'inline' : 'attachment', basename(input.path)),
        'cache-control': 'no-store',
      });
    })
    .get('/image', queryInput(changedImageInput), async (c) => {
      const { content, imageType } = await services.changeReview.image(c.var.actor, c.var.input);
      return c.body(content, 200, { 'content-type': imageType, 'cache-control': 'no-store' });
    });
