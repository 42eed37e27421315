import { z } from 'zod';
import { controlStatusInput } from '@/domain/control-input';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';

const query = z.object({
  task: z.string().optional(),
  limit: z.coerce.number().optional(),
  offset: z.coerce.number().optional(),
});

export const controlRoutes = (services: Services) =>
  authenticatedRoutes(services).get('/', async (c) => {
    const { task: taskId, ...page } = query.parse(c.req.query());
    return c.json(await services.control.queries.status(c.var.actor, controlStatusInput.parse({ ...page, taskId })));
  });
