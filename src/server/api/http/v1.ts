import { z } from 'zod';
import { listTasksInput } from '@/domain/task-input';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';

const typedQuery = z.looseObject({
  limit: z.coerce.number().optional(),
  offset: z.coerce.number().optional(),
  archived: z.stringbool().optional(),
});

export const v1Routes = (services: Services) =>
  authenticatedRoutes(services).get('/tasks', async (c) =>
    c.json(await services.taskQueries.list(c.var.actor, listTasksInput.parse(typedQuery.parse(c.req.query())))),
  );
