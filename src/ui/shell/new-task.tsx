import { Suspense } from 'react';
import { create } from 'zustand';
import type { Task } from '@/domain/task';
import { editDraft } from '@/store/drafts';
import { projectKey } from '@/store/open-project';
import { newTaskForm } from '../board/new-task-form';
import { dialogOnDemand } from '../kit/on-demand';
import { withScreenMessages } from './screen-messages';

const NewTaskDialog = dialogOnDemand(() => withScreenMessages(import('../board/new-task-dialog')));

const useRequest = create<{ isOpen: boolean; origin?: Task; asSubtask?: boolean }>(() => ({ isOpen: false }));

/** With an origin, the new task is related to that one: it follows it, or is its subtask. */
export const openNewTask = (origin?: Task, { asSubtask = false } = {}) =>
  useRequest.setState({ isOpen: true, origin, asSubtask });

/** Takes a key that is typed while the dialog's script is still loading. Returns false if there is nothing to type it into. */
export function typeIntoNewTask(key: string) {
  const { isOpen, origin } = useRequest.getState();
  if (!isOpen || (key.length > 1 && key !== 'Backspace')) return false;
  editDraft(projectKey(newTaskForm(origin)), { prompt: '' }, ({ prompt }) => ({
    prompt: key === 'Backspace' ? prompt.slice(0, -1) : prompt + key,
  }));
  return true;
}

/** The one New task dialog, which any screen can open. */
export function NewTaskOutlet() {
  const { isOpen, ...request } = useRequest();
  return (
    <Suspense>
      {isOpen && <NewTaskDialog {...request} onClose={() => useRequest.setState({ isOpen: false })} />}
    </Suspense>
  );
}
