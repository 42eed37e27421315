import { accounts } from '../en/accounts';
import { sandbox } from '../en/sandbox';
import { scheduleForm } from '../en/schedule-form';
import { searchScreen } from '../en/search-screen';
import { settingsSections } from '../en/settings-sections';
import { workflowFiles } from '../en/workflow-files';
import { workflows } from '../en/workflows';

/** Only for the screens inside `WithScreenMessages`, so that the board and a task's page do not load it. */
export const en = {
  ...accounts,
  ...sandbox,
  ...scheduleForm,
  ...searchScreen,
  ...settingsSections,
  ...workflowFiles,
  ...workflows,
};
