import { statSync } from 'node:fs';
import { Command } from 'commander';
import { TaskproofCommand } from './command';

const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/**
 * A command that took only a path before it had subcommands. So that scripts keep working, a subcommand's name that is
 * its only argument still means the folder of that name, if there is one.
 */
export class PathOrSubcommand extends TaskproofCommand {
  override parseOptions(args: string[]) {
    const folders = this.commands
      .map((command) => command.name())
      .filter((name) => args.includes(name) && isFolder(name));
    if (folders.length === 0) return super.parseOptions(args);

    // Parsing stores the options, so the arguments are counted on a copy.
    const copy = new Command().copyInheritedSettings(this);
    for (const { flags } of this.options) copy.option(flags);
    const [only = '', ...others] = copy.parseOptions(args).operands;
    const isPath = others.length === 0 && folders.includes(only);
    return super.parseOptions(isPath ? args.with(args.indexOf(only), `./${only}`) : args);
  }
}
