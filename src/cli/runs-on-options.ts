// The options of `repo` that say where a repository's new workspaces are made.
import { type Command, Option } from 'commander';
import { AppError } from '@/domain/error';
import type { RunsOn } from '@/domain/runner';
import type { Api } from './client';
import { number } from './option-values';

export interface RunsOnOptions {
  runsOn?: RunsOn['kind'];
  runnerLabel?: string;
  image?: string;
  cpus?: number;
  memoryMb?: number;
}

export function addRunsOnOptions(command: Command) {
  command
    .addOption(
      new Option('--runs-on <place>', 'where its new workspaces are made').choices(['server', 'runner', 'container']),
    )
    .option('--runner-label <label>', 'on a runner that has this label; "" for any')
    .option('--image <image>', 'in a container of this image')
    .option('--cpus <n>', 'each container’s CPUs; 0 for no limit', number)
    .option('--memory-mb <n>', 'each container’s memory; 0 for no limit', number);
}

function kindOf({ runsOn, runnerLabel, image, cpus, memoryMb }: RunsOnOptions) {
  const named = new Set<RunsOn['kind']>(runsOn ? [runsOn] : []);
  if (runnerLabel !== undefined) named.add('runner');
  if ([image, cpus, memoryMb].some((value) => value !== undefined)) named.add('container');
  const [kind, another] = named;
  if (!another) return kind;
  throw new AppError(
    'validation',
    'Name one place: --runner-label is for a runner, and --image, --cpus and --memory-mb are for a container.',
  );
}

const limitOf = (given: number | undefined, stored: number | null = null) => (given === 0 ? null : (given ?? stored));

/** Undefined if no option names a place. A container's settings that are not given stay as they are. */
export async function readRunsOn(api: Api, path: string, options: RunsOnOptions): Promise<RunsOn | undefined> {
  const kind = kindOf(options);
  if (kind === undefined) return undefined;
  if (kind === 'server') return { kind };
  if (kind === 'runner') return { kind, label: options.runnerLabel ?? '' };

  const earlier = (await api.proposals.get.query({ path })).repository?.runsOn;
  const stored = earlier?.kind === 'container' ? earlier : undefined;
  const image = options.image ?? stored?.image;
  if (image === undefined) throw new AppError('validation', 'Name the container’s image, with --image.');
  return {
    kind,
    image,
    cpus: limitOf(options.cpus, stored?.cpus),
    memoryMegabytes: limitOf(options.memoryMb, stored?.memoryMegabytes),
  };
}
