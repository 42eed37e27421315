import { agents } from './zh/agents';
import { api } from './zh/api';
import { chats } from './zh/chats';
import { comments } from './zh/comments';
import { forges } from './zh/forges';
import { host } from './zh/host';
import { input } from './zh/input';
import { previews } from './zh/previews';
import { proof } from './zh/proof';
import { races } from './zh/races';
import { runs } from './zh/runs';
import { tables } from './zh/tables';
import { tasks } from './zh/tasks';
import { team } from './zh/team';
import { workflows } from './zh/workflows';
import { workspaces } from './zh/workspaces';

/** The server's phrases, by their English text. */
export const zh: Record<string, string> = {
  ...agents,
  ...api,
  ...chats,
  ...comments,
  ...forges,
  ...host,
  ...input,
  ...previews,
  ...proof,
  ...races,
  ...runs,
  ...tables,
  ...tasks,
  ...team,
  ...workflows,
  ...workspaces,
};
