import { capacity } from './en/capacity';
import { chat } from './en/chat';
import { control } from './en/control';
import { proof } from './en/proof';
import { proposals } from './en/proposals';
import { runs } from './en/runs';
import { settings } from './en/settings';
import { shell } from './en/shell';
import { tasks } from './en/tasks';
import { team } from './en/team';
import { usage } from './en/usage';
import { workspace } from './en/workspace';

/** What every page loads. The rest is in screens/. */
export const en = {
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
