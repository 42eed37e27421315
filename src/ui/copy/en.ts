import { agentOffers } from './en/agent-offers';
import { agentWork } from './en/agent-work';
import { chat } from './en/chat';
import { composer } from './en/composer';
import { history } from './en/history';
import { proof } from './en/proof';
import { runChat } from './en/run-chat';
import { search } from './en/search';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { team } from './en/team';
import { workspace } from './en/workspace';

/** What every page loads. The rest is in the folders beside this file. */
export const en = {
  ...agentWork,
  ...agentOffers,
  ...composer,
  ...history,
  ...search,
  ...chat,
  ...proof,
  ...runChat,
  ...shell,
  ...tasks,
  ...team,
  ...workspace,
};
