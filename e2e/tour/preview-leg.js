import { expect } from '@playwright/test';
import { viteRepository } from '../../test/support/vite-app.js';
import { button, showPanel } from '../support/fixtures.js';

export async function preview({ tour, page, api, program, scratch }) {
  const path = await viteRepository(program, scratch, { name: 'storefront', previewCommand: '' });
  const fields = { title: 'Show the cart', prompt: 'Hello', agentId: 'demo', repositories: [{ path }] };
  const taskId = (await api.tasks.create.mutate(fields)).id;
  await api.tasks.wait.query({ taskId });
  await tour.open(`/tasks/${taskId}`);
  await showPanel(page, 'Preview');
  const command = page.getByRole('textbox', { name: 'Preview command' });
  await expect(command).toHaveValue(/strictPort/);
  await tour.stop('preview without a command', command);

  await command.fill('npm run serve');
  await button(page, 'Save and start').click();
  await tour.stop('failed preview', 'The preview failed');
  await button(page, 'Edit command…').click();
  await tour.stop('preview command', button(page, 'Use the suggested command'));
  await button(page, 'Use the suggested command').click();
  await button(page, 'Save and start').click();
  await tour.stop('running preview', page.frameLocator('iframe').getByText('The shop'));
  await api.tasks.delete.mutate({ taskId });
}
