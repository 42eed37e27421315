import { accounts } from '../zh/accounts';
import { activity } from '../zh/activity';
import { agents } from '../zh/agents';
import { capacity } from '../zh/capacity';
import { checks } from '../zh/checks';
import { comments } from '../zh/comments';
import { control } from '../zh/control';
import { details } from '../zh/details';
import { diff } from '../zh/diff';
import { feedback } from '../zh/feedback';
import { files } from '../zh/files';
import { forges } from '../zh/forges';
import { intake } from '../zh/intake';
import { logs } from '../zh/logs';
import { messageDialogs } from '../zh/message-dialogs';
import { needsYou } from '../zh/needs-you';
import { newTask } from '../zh/new-task';
import { people } from '../zh/people';
import { preview } from '../zh/preview';
import { proposals } from '../zh/proposals';
import { pullRequests } from '../zh/pull-requests';
import { queue } from '../zh/queue';
import { races } from '../zh/races';
import { repositories } from '../zh/repositories';
import { runners } from '../zh/runners';
import { runs } from '../zh/runs';
import { sandbox } from '../zh/sandbox';
import { scheduleForm } from '../zh/schedule-form';
import { schedules } from '../zh/schedules';
import { scoreboard } from '../zh/scoreboard';
import { searchScreen } from '../zh/search-screen';
import { settingsSections } from '../zh/settings-sections';
import { signIn } from '../zh/sign-in';
import { taskList } from '../zh/task-list';
import { terminalTabs } from '../zh/terminal-tabs';
import { usage } from '../zh/usage';
import { usageLimits } from '../zh/usage-limits';
import { welcome } from '../zh/welcome';
import { workflowFiles } from '../zh/workflow-files';
import { workflows } from '../zh/workflows';
import { workspaceFailure } from '../zh/workspace-failure';
import { workspaceNotes } from '../zh/workspace-notes';

export const zh = {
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
