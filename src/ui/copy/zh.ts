import { capacity } from './zh/capacity';
import { chat } from './zh/chat';
import { control } from './zh/control';
import { proof } from './zh/proof';
import { proposals } from './zh/proposals';
import { runs } from './zh/runs';
import { settings } from './zh/settings';
import { shell } from './zh/shell';
import { tasks } from './zh/tasks';
import { team } from './zh/team';
import { usage } from './zh/usage';
import { workspace } from './zh/workspace';

export const zh = {
  ...capacity,
  ...chat,
  ...control,
  ...proof,
  ...proposals,
  ...runs,
  ...settings,
  ...usage,
  ...shell,
  ...tasks,
  ...team,
  ...workspace,
};
