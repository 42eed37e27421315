import { accounts } from '../en/accounts';
import { activity } from '../en/activity';
import { agents } from '../en/agents';
import { capacity } from '../en/capacity';
import { checks } from '../en/checks';
import { comments } from '../en/comments';
import { control } from '../en/control';
import { details } from '../en/details';
import { diff } from '../en/diff';
import { feedback } from '../en/feedback';
import { files } from '../en/files';
import { forges } from '../en/forges';
import { intake } from '../en/intake';
import { logs } from '../en/logs';
import { messageDialogs } from '../en/message-dialogs';
import { needsYou } from '../en/needs-you';
import { newTask } from '../en/new-task';
import { people } from '../en/people';
import { preview } from '../en/preview';
import { proposals } from '../en/proposals';
import { pullRequests } from '../en/pull-requests';
import { queue } from '../en/queue';
import { races } from '../en/races';
import { repositories } from '../en/repositories';
import { runners } from '../en/runners';
import { runs } from '../en/runs';
import { sandbox } from '../en/sandbox';
import { scheduleForm } from '../en/schedule-form';
import { schedules } from '../en/schedules';
import { scoreboard } from '../en/scoreboard';
import { searchScreen } from '../en/search-screen';
import { settingsSections } from '../en/settings-sections';
import { signIn } from '../en/sign-in';
import { taskList } from '../en/task-list';
import { terminalTabs } from '../en/terminal-tabs';
import { usage } from '../en/usage';
import { usageLimits } from '../en/usage-limits';
import { welcome } from '../en/welcome';
import { workflowFiles } from '../en/workflow-files';
import { workflows } from '../en/workflows';
import { workspaceFailure } from '../en/workspace-failure';
import { workspaceNotes } from '../en/workspace-notes';

/** Only for what is inside `WithScreenMessages` or loaded by `withScreenMessages`, so that the board and a task's page do not load it. */
export const en = {
  ...accounts,
  ...signIn,
  ...control,
  ...people,
  ...activity,
  ...logs,
  ...messageDialogs,
  ...checks,
  ...comments,
  ...newTask,
  ...runs,
  ...pullRequests,
  ...intake,
  ...feedback,
  ...repositories,
  ...forges,
  ...preview,
  ...terminalTabs,
  ...proposals,
  ...sandbox,
  ...scheduleForm,
  ...schedules,
  ...searchScreen,
  ...settingsSections,
  ...workflowFiles,
  ...workflows,
  ...needsYou,
  ...taskList,
  ...usage,
  ...scoreboard,
  ...usageLimits,
  ...agents,
  ...welcome,
  ...details,
  ...diff,
  ...files,
  ...queue,
  ...workspaceNotes,
  ...workspaceFailure,
  ...capacity,
  ...races,
  ...runners,
};
