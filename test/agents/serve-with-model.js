import { writeFiles } from '../support/scratch.js';
import { agentSettings } from './agent-settings.js';
import { programWithInstalls } from './installs.js';
import { startModel } from './scripted-model.js';

export const SLOW = { timeout: 120_000, interval: 100 };

/** All but Codex's warning that it does not know the scripted model. */
export const noticesOf = async (task) =>
  (await task.notices()).filter(([, text]) => !text.startsWith('Model metadata for `mock-model` not found'));

/** A server whose agents of these kinds reach the scripted model and nothing else. Without a key, they are signed out. */
export async function serveAllWithModel(scratch, kinds, key, variables = {}) {
  const model = await startModel(scratch);
  const agents = kinds.map((id) => ({ id, ...agentSettings[id](model.url, key) }));
  const env = Object.assign({}, ...agents.map((agent) => agent.env));
  const proxy = { HTTP_PROXY: model.url, HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' };
  const program = await programWithInstalls(scratch, { ...env, ...variables, ...proxy });
  for (const { files = {} } of agents) writeFiles(program.env.HOME, files);
  await program.serve();
  for (const { id, profile } of agents) await program.api.agents.save.mutate({ id, ...profile });
  return { model, program };
}

export const serveWithModel = (scratch, kind, key, variables) => serveAllWithModel(scratch, [kind], key, variables);
