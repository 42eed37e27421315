import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, test } from 'vitest';
import { refresher } from './refresher';

function openPanel() {
  const queries = new QueryClient();
  const queryKey = ['files'];
  let answerFirst = () => {};
  const first = new Promise<void>((resolve) => (answerFirst = resolve));
  let reads = 0;
  const close = new QueryObserver(queries, { queryKey, queryFn: () => first.then(() => ++reads) }).subscribe(() => {});
  return { answerFirst, close, refresh: refresher(queries, queryKey), shown: () => queries.getQueryData(queryKey) };
}

test('a read that was under way at a change is followed by another', async () => {
  const panel = openPanel();
  const refreshed = panel.refresh();
  panel.answerFirst();
  await refreshed;
  expect(panel.shown()).toBe(2);
});

test('the unanswered read of a closed panel is not waited for', async () => {
  const panel = openPanel();
  panel.close();
  await panel.refresh();
  expect(panel.shown()).toBeUndefined();
});
