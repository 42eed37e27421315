import { accounts } from './zh/accounts';
import { capacity } from './zh/capacity';
import { chat } from './zh/chat';
import { control } from './zh/control';
import { proof } from './zh/proof';
import { runs } from './zh/runs';
import { sandbox } from './zh/sandbox';
import { settings } from './zh/settings';
import { shell } from './zh/shell';
import { tasks } from './zh/tasks';
import { team } from './zh/team';
import { usage } from './zh/usage';
import { workflowFiles } from './zh/workflow-files';
import { workflows } from './zh/workflows';
import { workspace } from './zh/workspace';

export const zh = {
  ...accounts,
  ...capacity,
  ...sandbox,
  ...chat,
  ...control,
  ...proof,
  ...runs,
  ...settings,
  ...usage,
  ...shell,
  ...tasks,
  ...team,
  ...workflowFiles,
  ...workflows,
  ...workspace,
};
