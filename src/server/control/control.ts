import type { Programs } from '../agents/programs';
import { ApprovalExpiry } from './approvals';
import { ControlCommands } from './control-commands';
import { ControlQueries } from './control-queries';
import { governAttempts } from './reactions';
import { Registry } from './registry';
import { AttemptRunner, type RunnerDeps } from './runner';

export function createControl(deps: RunnerDeps & { programs: Programs; dataFolder: string }) {
  const { log, clock, dataFolder } = deps;
  const runner = new AttemptRunner(deps);
  const expiry = new ApprovalExpiry(deps);
  const queries = new ControlQueries(log, clock);
  governAttempts(log);
  return {
    queries,
    commands: new ControlCommands(log, { ...deps, runner, queries }),
    registry: new Registry(log, deps.host, dataFolder),
    async recover() {
      await runner.settleLost();
      expiry.sweep();
    },
    close: () => Promise.all([runner.close(), expiry.close()]),
  };
}
