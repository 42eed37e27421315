import {
  Archive,
  ArchiveRestore,
  Ban,
  CircleX,
  Ellipsis,
  GitFork,
  Pencil,
  RotateCcw,
  ScrollText,
  Search,
  Trash2,
} from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import { awaitsWinner } from '@/domain/race-summary';
import { isActive, type Task } from '@/domain/task';
import type { WorkspaceNote } from '@/domain/workspace';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { IconButton } from '../kit/button';
import { Menu } from '../kit/menu';
import { dialogOnDemand } from '../kit/on-demand';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { openOverlay } from '../palette/overlay';
import { PaletteButton } from '../palette/palette-button';
import { useHasRole } from '../shell/me';
import { openNewTask } from '../shell/new-task';
import { withScreenMessages } from '../shell/screen-messages';
import { useMoveMenu } from './step-bar';

const EditTaskDialog = dialogOnDemand(() => withScreenMessages(import('./edit-task-dialog')));
const DeleteTaskDialog = dialogOnDemand(() => withScreenMessages(import('./delete-task-dialog')));
const ContractDialog = dialogOnDemand(() => withScreenMessages(import('../control/contract-dialog')));
const ArchiveDialog = dialogOnDemand(() => withScreenMessages(import('../workspace/archive-dialog')));

const icons = { cancel: Ban, fail: CircleX, reopen: RotateCcw, archive: Archive, unarchive: ArchiveRestore };
type Command = keyof typeof icons;

function commandsFor({ archived, observed, entrantOfId, state }: Task): Command[] {
  if (archived) return ['unarchive'];
  if (observed || entrantOfId) return ['archive'];
  if (isActive(state)) return ['cancel', 'fail', 'archive'];
  return state === 'completed' ? ['archive'] : ['reopen', 'archive'];
}

function useSendCommand(taskId: string) {
  const t = useTranslations('task');
  return async (name: Command) => {
    const task = await api.tasks[name].mutate(keyed({ taskId }));
    rememberTasks([task]);
    const reason = name === 'archive' && task.workspace.keptBecause;
    toast.success(t(`done.${name}`), { description: reason ? t('folderKept', { reason }) : undefined });
  };
}

export const useTaskCommand = (taskId: string) => useAction(useSendCommand(taskId));

interface TaskMenuProps {
  task: Task;
  /** For a header that has no room for the palette's own button. */
  offersPalette?: boolean;
  className?: string;
}

export function TaskMenu({ task, offersPalette, className }: TaskMenuProps) {
  const paletteText = useTranslations('commands');
  const t = useTranslations('task');
  const [dialog, setDialog] = useState<'edit' | 'contract' | 'delete' | null>(null);
  const move = useMoveMenu(task);
  const [losses, setLosses] = useState<WorkspaceNote[]>([]);
  const send = useSendCommand(task.id);
  const command = useAction(async (name: Command) => {
    const found = name === 'archive' ? await api.workspace.archivePreview.query({ taskId: task.id }) : [];
    if (found.length > 0) setLosses(found);
    else await send(name);
  });
  if (!useHasRole('member')) return offersPalette && <PaletteButton />;
  const close = () => setDialog(null);
  const palette = { label: paletteText('title'), icon: Search, onSelect: () => openOverlay('palette') };
  const contract = { label: t('contract'), icon: ScrollText, onSelect: () => setDialog('contract') };
  const workItems = [
    { label: t('edit'), icon: Pencil, onSelect: () => setDialog('edit') },
    {
      label: t('branchOff'),
      icon: GitFork,
      disabled: task.archived || task.provesPull?.isFork || awaitsWinner(task),
      onSelect: () => openNewTask(task),
    },
    ...(isActive(task.state) && !task.archived && !awaitsWinner(task) ? [contract] : []),
  ];
  const remove = { label: t('delete'), icon: Trash2, danger: true, onSelect: () => setDialog('delete') };
  // An observed task is only a record, and an entrant follows its race.
  const isFixed = task.observed || task.entrantOfId;
  const items = [
    ...(isFixed ? [] : workItems),
    ...commandsFor(task).map((name) => ({
      label: t(`command.${name}`),
      icon: icons[name],
      onSelect: () => command.run(name),
    })),
    ...(task.entrantOfId ? [] : [remove]),
  ];
  return (
    <>
      <Menu
        trigger={
          <IconButton icon={Ellipsis} label={t('actions')} busy={move.busy || command.busy} className={className} />
        }
        groups={[...(offersPalette ? [{ items: [palette] }] : []), ...(isFixed ? [] : [move]), { items }]}
      />
      <Suspense>{dialog === 'edit' && <EditTaskDialog task={task} onClose={close} />}</Suspense>
      <Suspense>{dialog === 'contract' && <ContractDialog task={task} onClose={close} />}</Suspense>
      <Suspense>
        {losses.length > 0 && (
          <ArchiveDialog losses={losses} onConfirm={() => send('archive')} onClose={() => setLosses([])} />
        )}
      </Suspense>
      <Suspense>{dialog === 'delete' && <DeleteTaskDialog task={task} onClose={close} />}</Suspense>
    </>
  );
}
