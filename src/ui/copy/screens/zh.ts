import { accounts } from '../zh/accounts';
import { sandbox } from '../zh/sandbox';
import { scheduleForm } from '../zh/schedule-form';
import { searchScreen } from '../zh/search-screen';
import { settingsSections } from '../zh/settings-sections';
import { workflowFiles } from '../zh/workflow-files';
import { workflows } from '../zh/workflows';

export const zh = {
  ...accounts,
  ...sandbox,
  ...scheduleForm,
  ...searchScreen,
  ...settingsSections,
  ...workflowFiles,
  ...workflows,
};
