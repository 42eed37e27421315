import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import type { Services } from '../../services';
import { credentialsOf } from '../credentials';
import { errorBody, httpStatus, toAppError } from '../errors';
import { mcpRoutes } from '../mcp/routes';
import type { RequestGuard } from '../request-guard';
import { appRouter } from '../trpc/router';
import { authRoutes } from './auth';
import { bodyLimits } from './body-limits';
import { controlRoutes } from './control';
import { fileRoutes } from './files';
import { metricsRoutes } from './metrics';
import { pageRoutes } from './pages';
import { v1Routes } from './v1';
import { webhookRoutes } from './webhooks';
import { workspaceFileRoutes } from './workspace-files';

const SELF = ["'self'"];

export function createApp(services: Services, guard: RequestGuard) {
  return new Hono()
    .get('/healthz', (c) => c.json({ status: 'ok' }))
    .use((c, next) => {
      guard.check(c.req.header('host'), c.req.header('origin'));
      return next();
    })
    .use(
      secureHeaders({
        strictTransportSecurity: false,
        crossOriginOpenerPolicy: false,
        originAgentCluster: false,
        // With no-referrer, browsers may send "Origin: null" to our own server.
        referrerPolicy: 'same-origin',
        contentSecurityPolicy: {
          defaultSrc: SELF,
          // Next's exported pages start from inline scripts.
          scriptSrc: [...SELF, "'unsafe-inline'"],
          styleSrc: [...SELF, "'unsafe-inline'"],
          imgSrc: [...SELF, 'data:'],
          frameSrc: [services.previewOrigins.frameSource],
          baseUri: ["'none'"],
          frameAncestors: ["'none'"],
        },
      }),
    )
    .use(bodyLimits(services))
    .all('/trpc/*', (c) =>
      fetchRequestHandler({
        endpoint: '/trpc',
        req: c.req.raw,
        router: appRouter,
        createContext: () => ({ services, credentials: credentialsOf(c.req) }),
        responseMeta: () => ({ headers: new Headers({ 'cache-control': 'no-store' }) }),
      }),
    )
    .route('/auth', authRoutes(services, guard))
    .route('/files', fileRoutes(services))
    .route('/workspace-file', workspaceFileRoutes(services))
    .route('/mcp', mcpRoutes(services))
    .route('/api/control', controlRoutes(services))
    .route('/v1', v1Routes(services))
    .route('/metrics', metricsRoutes(services))
    .route('/webhooks', webhookRoutes(services))
    .route('/', pageRoutes())
    .notFound((c) => {
      throw new AppError('not_found', phrase`There is nothing at ${c.req.method} ${c.req.path}.`);
    })
    .onError((thrown, c) => {
      const error = toAppError(thrown, services.logger);
      return c.json(errorBody(error), httpStatus[error.code]);
    });
}
