import { agentOffers } from './zh/agent-offers';
import { agentWork } from './zh/agent-work';
import { chat } from './zh/chat';
import { composer } from './zh/composer';
import { history } from './zh/history';
import { proof } from './zh/proof';
import { runChat } from './zh/run-chat';
import { search } from './zh/search';
import { shell } from './zh/shell';
import { tasks } from './zh/tasks';
import { team } from './zh/team';
import { workspace } from './zh/workspace';

export const zh = {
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
