import { accounts } from '../zh/accounts';
import { control } from '../zh/control';
import { proposals } from '../zh/proposals';
import { sandbox } from '../zh/sandbox';
import { scheduleForm } from '../zh/schedule-form';
import { schedules } from '../zh/schedules';
import { searchScreen } from '../zh/search-screen';
import { settingsSections } from '../zh/settings-sections';
import { workflowFiles } from '../zh/workflow-files';
import { workflows } from '../zh/workflows';

export const zh = {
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
