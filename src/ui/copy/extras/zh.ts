import { board } from '../zh/board';
import { copyable } from '../zh/copyable';
import { holds } from '../zh/holds';
import { palette } from '../zh/palette';
import { projects } from '../zh/projects';
import { raceMarks } from '../zh/race-marks';
import { settings } from '../zh/settings';
import { taskStates } from '../zh/task-states';
import { usageFigures } from '../zh/usage-figures';

export const zh = {
  ...board,
  ...copyable,
  ...holds,
  ...palette,
  ...projects,
  ...raceMarks,
  ...settings,
  ...taskStates,
  ...usageFigures,
};
