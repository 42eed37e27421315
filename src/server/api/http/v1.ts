import { z } from 'zod';
import { identifier } from '@/domain/fields';
import { attentionInput, externalEvidenceInput, receiptInput } from '@/domain/proof-input';
import { listTasksInput } from '@/domain/task-input';
import { periodInput, reportInput } from '@/domain/usage-input';
import { postEvidence } from '../../proof/external-evidence';
import type { Services } from '../../services';
import { readScoreboard } from '../../usage/scoreboard/read-scoreboard';
import { scoreboardCsv } from '../../usage/scoreboard/scoreboard-csv';
import { authenticatedRoutes } from './authenticated';
import { jsonInput, queryInput } from './input';

const receiptQuery = receiptInput.omit({ taskId: true }).extend({
  task: identifier,
  format: z.enum(['json', 'markdown']).default('json'),
});

const NOT_JSON = 'The body must be JSON, such as {"commit": "…", "name": "tests", "status": "passed"}.';

const csvHeaders = (filename: string) => ({
  'content-type': 'text/csv; charset=utf-8',
  'content-disposition': `attachment; filename="${filename}"`,
});

export const v1Routes = (services: Services) =>
  authenticatedRoutes(services)
    .get('/tasks', queryInput(listTasksInput), async (c) =>
      c.json(await services.taskQueries.list(c.var.actor, c.var.input)),
    )
    .get('/usage', queryInput(reportInput), async (c) =>
      c.json(await services.usageReports.report(c.var.actor, c.var.input)),
    )
    .get('/usage.csv', queryInput(periodInput), async (c) =>
      c.body(await services.usageReports.csv(c.var.actor, c.var.input), 200, csvHeaders('usage.csv')),
    )
    .get('/scoreboard', queryInput(periodInput), async (c) =>
      c.json(await readScoreboard(services.db, c.var.actor, c.var.input)),
    )
    .get('/scoreboard.csv', queryInput(periodInput), async (c) => {
      const scoreboard = await readScoreboard(services.db, c.var.actor, c.var.input);
      return c.body(scoreboardCsv(scoreboard), 200, csvHeaders('scoreboard.csv'));
    })
    .get('/attention', queryInput(attentionInput), async (c) =>
      c.json(await services.attention.page(c.var.actor, c.var.input)),
    )
    .get('/receipt', queryInput(receiptQuery), async (c) => {
      const { task: taskId, format, ...page } = c.var.input;
      if (format === 'json') return c.json(await services.receipts.receipt(c.var.actor, { ...page, taskId }));
      const markdown = await services.receipts.markdown(c.var.actor, { ...page, taskId });
      return c.body(markdown, 200, { 'content-type': 'text/markdown; charset=utf-8' });
    })
    .post('/evidence', jsonInput(externalEvidenceInput, NOT_JSON), async (c) =>
      c.json(await postEvidence(services, c.var.actor, c.var.input), 201),
    );
