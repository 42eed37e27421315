import { accounts } from '../en/accounts';
import { control } from '../en/control';
import { proposals } from '../en/proposals';
import { sandbox } from '../en/sandbox';
import { scheduleForm } from '../en/schedule-form';
import { schedules } from '../en/schedules';
import { searchScreen } from '../en/search-screen';
import { settingsSections } from '../en/settings-sections';
import { workflowFiles } from '../en/workflow-files';
import { workflows } from '../en/workflows';

/** Only for what is inside `WithScreenMessages` or loaded by `withScreenMessages`, so that the board and a task's page do not load it. */
export const en = {
  ...accounts,
  ...control,
  ...proposals,
  ...sandbox,
  ...scheduleForm,
  ...schedules,
  ...searchScreen,
  ...settingsSections,
  ...workflowFiles,
  ...workflows,
};
