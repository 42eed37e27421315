import { writeFiles } from '../../test/support/scratch.js';
import { button, showPanel, transcript } from '../support/fixtures.js';
import { MARKUP } from './furnish.js';

const COUPON = "export const discount = (code) => (code === 'WINTER' ? 0.2 : 0);\n";

export async function review({ tour, page, api, agent, teammate, repository }) {
  await api.project.saveSettings.mutate({ requiresApproval: true });
  const fields = { prompt: 'Add coupons', agentId: agent.id, repositories: [{ path: repository }] };
  const taskId = (await api.tasks.create.mutate({ ...fields, title: 'Accept coupons', planFirst: true })).id;
  (await agent.nextTurn()).say('# Plan\n\n1. Look the code up\n2. Take **a fifth** off').end();
  await tour.open(`/tasks/${taskId}`);
  const plan = page.getByRole('region', { name: 'Plan to approve' });
  await button(plan, 'Comment on the plan').click();
  await button(plan, 'Comment on “Look the code up”').click();
  await plan.getByRole('textbox', { name: 'Comment', exact: true }).fill('In any letter case');
  await button(plan, 'Add comment').click();
  await tour.stop('comment on a plan', plan.getByRole('article'));
  await tour.dialog('Send to agent');
  await plan.getByRole('button', { name: /^Approve/ }).click();

  const turn = await agent.nextTurn();
  writeFiles(turn.peer.cwd, { 'src/coupon.js': COUPON });
  turn.say('Coupons work.').end();
  await api.tasks.wait.query({ taskId });
  await api.tasks.move.mutate({ taskId, step: 'Done' });
  await api.reviews.request.mutate({ taskId, person: 'max@example.com' });
  await teammate.comments.start.mutate({ taskId, subject: { kind: 'note' }, text: `@Owner who prints ${MARKUP}?` });
  const submitReview = async (decision, text) => {
    const { tree } = await teammate.reviews.prepare.query({ taskId });
    await teammate.reviews.submit.mutate({ taskId, tree, decision, text });
  };
  await submitReview('changes_requested', 'A code must expire.');
  await button(page, 'Note').click();
  await page.getByRole('textbox', { name: 'Note' }).pressSequentially('Marketing does, @');
  await tour.stop('notes and a mention', page.getByRole('option', { name: '@Vera' }));
  await page.getByRole('textbox', { name: 'Note' }).clear();
  await button(page, 'Write to the agent instead').click();
  await tour.stop('changes requested', transcript(page).getByRole('article', { name: 'Changes requested' }));
  await tour.dialog('Review…');

  await submitReview('approved', 'Good enough for winter.');
  await showPanel(page, 'Proof');
  await tour.stop('approved', page.getByRole('region', { name: 'Verdict' }));
  await api.tasks.delete.mutate({ taskId });
  await api.project.saveSettings.mutate({ requiresApproval: false });
}
