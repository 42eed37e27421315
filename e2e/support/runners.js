import { expect } from '@playwright/test';
import { RunnerProgram } from '../../test/support/runner-program.js';

/** Adds a runner, starts its program, and waits until it has connected. */
export async function connectRunner({ api, url }, scratch, { name, labels = [], env }) {
  const added = await api.runners.add.mutate({ name, labels });
  const runner = new RunnerProgram(scratch, url, added, env).start();
  const status = async () => (await api.runners.list.query()).runners.find(({ id }) => id === added.id).status;
  await expect.poll(status).toBe('connected');
  return runner;
}
