import { agentOffers } from './en/agent-offers';
import { agentWork } from './en/agent-work';
import { capacity } from './en/capacity';
import { chat } from './en/chat';
import { composer } from './en/composer';
import { history } from './en/history';
import { proof } from './en/proof';
import { runChat } from './en/run-chat';
import { search } from './en/search';
import { settings } from './en/settings';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { team } from './en/team';
import { usageFigures } from './en/usage-figures';
import { workspace } from './en/workspace';

/** What every page loads. The rest is in screens/. */
export const en = {
  ...agentWork,
  ...agentOffers,
  ...composer,
  ...history,
  ...search,
  ...capacity,
  ...chat,
  ...proof,
  ...runChat,
  ...settings,
  ...usageFigures,
  ...shell,
  ...tasks,
  ...team,
  ...workspace,
};
