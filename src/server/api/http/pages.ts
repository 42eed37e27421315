import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { installation } from '@/common/installation';
import { exportedFile } from '@/domain/exported-file';

/** The exported pages. They hold no data, so they are open. */
export const pageRoutes = () =>
  new Hono().get(
    '*',
    async (c, next) => {
      await next();
      const isHashed = c.res.ok && c.req.path.startsWith('/_next/static/');
      c.header('cache-control', isHashed ? 'public, max-age=31536000, immutable' : 'no-cache');
    },
    serveStatic({ root: installation.pages, precompressed: true, rewriteRequestPath: exportedFile }),
    (c, next) => {
      if (!c.req.header('accept')?.includes('text/html')) return next();
      return c.redirect('/');
    },
  );
