import { agentOffers } from './zh/agent-offers';
import { agentWork } from './zh/agent-work';
import { capacity } from './zh/capacity';
import { chat } from './zh/chat';
import { composer } from './zh/composer';
import { history } from './zh/history';
import { proof } from './zh/proof';
import { runs } from './zh/runs';
import { search } from './zh/search';
import { settings } from './zh/settings';
import { shell } from './zh/shell';
import { tasks } from './zh/tasks';
import { team } from './zh/team';
import { usage } from './zh/usage';
import { usageLimits } from './zh/usage-limits';
import { workspace } from './zh/workspace';

export const zh = {
  ...agentWork,
  ...usageLimits,
  ...agentOffers,
  ...composer,
  ...history,
  ...search,
  ...capacity,
  ...chat,
  ...proof,
  ...runs,
  ...settings,
  ...usage,
  ...shell,
  ...tasks,
  ...team,
  ...workspace,
};
