import { controlStatusInput } from '@/domain/control-input';
import { identifier } from '@/domain/fields';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';
import { queryInput } from './input';

const statusQuery = controlStatusInput.omit({ taskId: true }).extend({ task: identifier.optional() });

export const controlRoutes = (services: Services) =>
  authenticatedRoutes(services).get('/', queryInput(statusQuery), async (c) => {
    const { task: taskId, ...page } = c.var.input;
    return c.json(await services.control.queries.status(c.var.actor, { ...page, taskId }));
  });
