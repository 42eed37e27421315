import { chat } from './en/chat';
import { control } from './en/control';
import { settings } from './en/settings';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { workflowFiles } from './en/workflow-files';
import { workflows } from './en/workflows';
import { workspace } from './en/workspace';

declare module 'use-intl' {
  interface AppConfig {
    Messages: typeof en;
  }
}

export const en = {
  ...shell,
  ...tasks,
  ...chat,
  ...control,
  ...workspace,
  ...workflows,
  ...workflowFiles,
  ...settings,
};
