import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';

export interface CommonOptions {
  dataDir: string;
  json?: boolean;
  project?: string;
}

/** Every level takes the common options, so they work before or after a subcommand, and never swallow a value. */
export class TaskproofCommand extends Command {
  constructor(name?: string) {
    super(name);
    this.enablePositionalOptions()
      .option('--data-dir <dir>', 'the data folder (default: $TASKPROOF_HOME, else ~/.taskproof)')
      .option('--project <name>', 'the project to act in')
      .option('--json', 'print one JSON value');
  }

  override createCommand(name?: string) {
    return new TaskproofCommand(name);
  }
}

export function commonOptions(command: Command): CommonOptions {
  const { dataDir, json, project } = command.optsWithGlobals<Partial<CommonOptions>>();
  return { json, project, dataDir: resolve(dataDir || process.env.TASKPROOF_HOME || join(homedir(), '.taskproof')) };
}
