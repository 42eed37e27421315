import type { Command } from 'commander';
import type { EntrantReference } from '@/domain/race-input';
import { type Api, callServer } from './client';
import { describeEntrantDiff, readEntrantDiff } from './race-diff';
import { describeComparison } from './race-output';

/** Of two people who pick at once, the second is refused, and does not undo the first's pick unseen. */
async function pick(api: Api, entrant: EntrantReference) {
  const { winner } = await api.races.show.query({ taskId: entrant.taskId });
  return api.races.pick.mutate({ ...entrant, replaces: winner });
}

export function addRaceCommands(program: Command) {
  const race = program.command('race').description('compare the entrants of "task create --race", and keep one');

  race
    .command('show <task>')
    .description('show the entrants by rank, and the rivals’ tests that each fails')
    .action((taskId: string, _options, command) =>
      callServer(command, (api) => api.races.show.query({ taskId }), describeComparison),
    );

  race
    .command('diff <task> <entrant>')
    .description('show what an entrant changed')
    .action((taskId: string, entrantId: string, _options, command) =>
      callServer(command, (api) => readEntrantDiff(api, { taskId, entrantId }), describeEntrantDiff),
    );

  race
    .command('pick <task> <entrant>')
    .description('make an entrant’s work and chat the task’s, also in place of one that was kept before')
    .action((taskId: string, entrantId: string, _options, command) =>
      callServer(command, (api) => pick(api, { taskId, entrantId }), describeComparison),
    );
}
