import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { pathInput } from '@/domain/workspace-input';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';
import { queryInput } from './input';

/** RFC 8187: like a URL component, and without these four as well. */
const headerText = (name: string) =>
  encodeURIComponent(name).replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/** A workspace file, whole. Images are shown; anything else is a download, so that no page of a repository runs as ours. */
export const workspaceFileRoutes = (services: Services) =>
  authenticatedRoutes(services).get('/', queryInput(pathInput), async (c) => {
    const { actor, input } = c.var;
    const { content, imageType } = await services.workspace.rawFile(actor, input);
    return c.body(Readable.toWeb(Readable.from(content, { objectMode: false })) as ReadableStream, 200, {
      'content-type': imageType ?? 'application/octet-stream',
      'content-disposition': `${imageType ? 'inline' : 'attachment'}; filename*=UTF-8''${headerText(basename(input.path))}`,
      'cache-control': 'no-store',
    });
  });
