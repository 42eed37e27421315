import { writeFiles } from '../support/scratch.js';
import { agentSettings } from './agent-settings.js';
import { programWithInstalls } from './installs.js';
import { startModel } from './scripted-model.js';

export const SLOW = { timeout: 120_000, interval: 100 };

/** All but Codex's warning that it does not know the scripted model. */
export const noticesOf = async (task) =>
  (await task.notices()).filter(([, text]) => !text.startsWith('Model metadata for `mock-model` not found'));

/** A server whose agent of this kind reaches the scripted model and nothing else. Without a key, it is signed out. */
export async function serveWithModel(scratch, kind, key, variables = {}) {
  const model = await startModel(scratch);
  const { env, files = {}, profile } = agentSettings[kind](model.url, key);
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' };
  const program = await programWithInstalls(scratch, { ...env, ...variables, ...proxy });
  writeFiles(program.env.HOME, files);
  await (await program.serve()).api.agents.save.mutate({ id: kind, ...profile });
  return { model, program };
}
