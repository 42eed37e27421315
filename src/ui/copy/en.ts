import { accounts } from './en/accounts';
import { capacity } from './en/capacity';
import { chat } from './en/chat';
import { control } from './en/control';
import { proof } from './en/proof';
import { runs } from './en/runs';
import { sandbox } from './en/sandbox';
import { settings } from './en/settings';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { team } from './en/team';
import { usage } from './en/usage';
import { workflowFiles } from './en/workflow-files';
import { workflows } from './en/workflows';
import { workspace } from './en/workspace';

declare module 'use-intl' {
  interface AppConfig {
    Messages: typeof en;
  }
}

export const en = {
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
