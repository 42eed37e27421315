import { board } from '../en/board';
import { copyable } from '../en/copyable';
import { holds } from '../en/holds';
import { palette } from '../en/palette';
import { projects } from '../en/projects';
import { raceMarks } from '../en/race-marks';
import { settings } from '../en/settings';
import { taskStates } from '../en/task-states';
import { usageFigures } from '../en/usage-figures';

/** For the board, the palette, and what a task's page shows only now and then. It comes with the screens' and the receipt's parts too. */
export const en = {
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
