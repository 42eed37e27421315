import { createInterface } from 'node:readline/promises';
import { AppError } from '@/domain/error';
import type { Api } from './client';
import { listNotedPaths } from './task-output';

/** Names the ignored files that will be deleted. Only a person at a terminal is asked, so that no script hangs. */
export async function archiveTask(api: Api, taskId: string, { yes = false }: { yes?: boolean }) {
  const losses = await api.workspace.archivePreview.query({ taskId });
  for (const note of losses)
    process.stderr.write(`Archiving deletes these ignored files of ${note.repository}: ${listNotedPaths(note)}\n`);
  const mustAsk = losses.length > 0 && !yes && process.stdin.isTTY && process.stderr.isTTY;
  if (mustAsk && !(await agrees('Delete them and archive? [y/N] ')))
    throw new AppError('precondition', 'The task was not archived, and nothing was deleted.');
  return api.tasks.archive.mutate({ taskId });
}

async function agrees(question: string) {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(question).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}
