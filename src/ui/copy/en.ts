import { agentOffers } from './en/agent-offers';
import { agentWork } from './en/agent-work';
import { capacity } from './en/capacity';
import { chat } from './en/chat';
import { composer } from './en/composer';
import { history } from './en/history';
import { proof } from './en/proof';
import { runs } from './en/runs';
import { search } from './en/search';
import { settings } from './en/settings';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { team } from './en/team';
import { usage } from './en/usage';
import { usageLimits } from './en/usage-limits';
import { workspace } from './en/workspace';

/** What every page loads. The rest is in screens/. */
export const en = {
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
