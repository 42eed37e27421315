import { readMetrics } from '../../metrics/read-metrics';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';

export const metricsRoutes = (services: Services) =>
  authenticatedRoutes(services).get('/', async (c) => {
    const { text, contentType } = await readMetrics(services, c.var.actor);
    return c.body(text, 200, { 'content-type': contentType, 'cache-control': 'no-store' });
  });
