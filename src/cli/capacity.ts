import { type Command, InvalidArgumentError } from 'commander';
import { type CapacityStatus, type DiskUse, type RebuiltFolders, type SlotUse, scaleBytes } from '@/domain/capacity';
import { callServer } from './client';
import { columns } from './output';
import { describeWait, listNotedPaths } from './task-output';

function describeSize(bytes: number) {
  const { value, unit } = scaleBytes(bytes);
  return value.toLocaleString('en', { style: 'unit', unit, maximumFractionDigits: 1 });
}

const describeSlots = ({ busy, slots, waiting }: SlotUse) => `${busy} of ${slots} in use, ${waiting} waiting`;

const describeStatus = ({ agents, jobs, queue }: CapacityStatus) =>
  [
    columns([
      ['agents', describeSlots(agents), '(serve --max-agents)'],
      ['set-ups and checks', describeSlots(jobs), '(serve --max-jobs)'],
    ]),
    columns(queue.map((work) => [work.taskId, `waits for ${describeWait(work)}`, work.title])),
  ]
    .filter(Boolean)
    .join('\n\n');

function describeDisk({
  largest,
  workspaceCount,
  workspaceBytes,
  cleanCheckoutBytes,
  packageCacheBytes,
  cloneBytes,
  freeBytes,
}: DiskUse) {
  const totals = columns([
    ['workspaces', `${describeSize(workspaceBytes)} in ${workspaceCount}`],
    ['clean checkouts', describeSize(cleanCheckoutBytes)],
    ['package cache', describeSize(packageCacheBytes)],
    ['cloned repositories', describeSize(cloneBytes)],
    ['free on the disk', describeSize(freeBytes)],
  ]);
  const rows = largest.map(({ taskId, title, bytes, rebuilt }) => [
    taskId,
    describeSize(bytes),
    `${describeSize(rebuilt.bytes)} can be made again`,
    title,
  ]);
  const cut = largest.length < workspaceCount ? `The ${largest.length} largest are listed.` : '';
  return [totals, columns(rows), cut].filter(Boolean).join('\n\n');
}

function describeFreeing(folders: RebuiltFolders, isDone: boolean) {
  if (folders.paths.length === 0) return 'This workspace has nothing that can be made again.';
  const what = `${describeSize(folders.bytes)}: ${listNotedPaths(folders)}`;
  return isDone ? `Deleted ${what}` : `This would delete ${what}\nNothing was deleted. Add --yes to do it.`;
}

function days(value: string) {
  if (value.toLowerCase() === 'off') return null;
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number of days, or "off".');
}

const describeSettings = ({ freeAfterDays }: { freeAfterDays: number | null }) =>
  freeAfterDays === null
    ? 'Unused workspaces are never freed.'
    : `A workspace’s dependency folders are deleted once it is unused for ${freeAfterDays} day${freeAfterDays === 1 ? '' : 's'}.`;

export function addCapacityCommands(program: Command) {
  const capacity = program.command('capacity').description('see the slots for agents and checks, and free disk space');
  capacity
    .command('status', { isDefault: true })
    .description('show the server’s own slots, and this project’s work that waits for one on any machine')
    .action((_options, command) => callServer(command, (api) => api.capacity.status.query(), describeStatus));
  capacity
    .command('disk')
    .description('measure the workspaces, and the part of each that can be made again')
    .action((_options, command) => callServer(command, (api) => api.capacity.disk.query(), describeDisk));
  capacity
    .command('free <task>')
    .description('delete a workspace’s dependency and build folders')
    .option('--yes', 'delete them; without it, they are only named')
    .action((taskId: string, { yes = false }: { yes?: boolean }, command) =>
      callServer(
        command,
        (api) => (yes ? api.capacity.free.mutate({ taskId }) : api.capacity.previewFree.query({ taskId })),
        (folders) => describeFreeing(folders, yes),
      ),
    );
  capacity
    .command('free-after')
    .description('show or set how long a workspace stands unused before it is freed')
    .argument('[days]', 'a number, or "off"', days)
    .action((freeAfterDays: number | null | undefined, _options, command) =>
      callServer(
        command,
        (api) =>
          freeAfterDays === undefined
            ? api.capacity.diskSettings.query()
            : api.capacity.saveDiskSettings.mutate({ freeAfterDays }),
        describeSettings,
      ),
    );
}
