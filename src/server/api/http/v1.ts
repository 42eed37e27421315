import type { Context } from 'hono';
import { z } from 'zod';
import { AppError } from '@/domain/error';
import { identifier } from '@/domain/fields';
import { attentionInput, externalEvidenceInput, receiptInput } from '@/domain/proof-input';
import { receiptMarkdown } from '@/domain/receipt-markdown';
import { listTasksInput } from '@/domain/task-input';
import { periodInput, reportInput } from '@/domain/usage-input';
import { postEvidence } from '../../proof/external-evidence';
import type { Services } from '../../services';
import { authenticatedRoutes } from './authenticated';

const typedQuery = z.looseObject({
  limit: z.coerce.number().optional(),
  offset: z.coerce.number().optional(),
  archived: z.stringbool().optional(),
  observed: z.stringbool().optional(),
});

const receiptQuery = z.object({ task: identifier, format: z.enum(['json', 'markdown']).default('json') });

const queryOf = (c: Context) => typedQuery.parse(c.req.query());

export const v1Routes = (services: Services) =>
  authenticatedRoutes(services)
    .get('/tasks', async (c) => c.json(await services.taskQueries.list(c.var.actor, listTasksInput.parse(queryOf(c)))))
    .get('/usage', async (c) => c.json(await services.usageReports.report(c.var.actor, reportInput.parse(queryOf(c)))))
    .get('/usage.csv', async (c) =>
      c.body(await services.usageReports.csv(c.var.actor, periodInput.parse(c.req.query())), 200, {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': 'attachment; filename="usage.csv"',
      }),
    )
    .get('/attention', async (c) =>
      c.json(await services.attention.page(c.var.actor, attentionInput.parse(queryOf(c)))),
    )
    .get('/receipt', async (c) => {
      const { task: taskId, format } = receiptQuery.parse(c.req.query());
      const receipt = await services.receipts.receipt(c.var.actor, receiptInput.parse({ ...queryOf(c), taskId }));
      if (format === 'json') return c.json(receipt);
      return c.body(receiptMarkdown(receipt), 200, { 'content-type': 'text/markdown; charset=utf-8' });
    })
    .post('/evidence', async (c) => {
      const body = await c.req.json().catch(() => {
        throw new AppError(
          'validation',
          'The body must be JSON, such as {"commit": "…", "name": "tests", "status": "passed"}.',
        );
      });
      return c.json(await postEvidence(services, c.var.actor, externalEvidenceInput.parse(body)), 201);
    });
