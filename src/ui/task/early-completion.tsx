import { Suspense } from 'react';
import { create } from 'zustand';
import { isActive, type Task } from '@/domain/task';
import { completingStep } from '@/domain/workflow';
import { useRuntime } from '@/store/runtime-store';
import { dialogOnDemand } from '../kit/on-demand';
import { withScreenMessages } from '../shell/screen-messages';

const EarlyCompletionDialog = dialogOnDemand(() => withScreenMessages(import('./early-completion-dialog')));

interface Question {
  tasks: Task[];
  answer(goesAhead: boolean): void;
}

const useQuestion = create<{ question: Question | null }>(() => ({ question: null }));

/** Whether a move goes ahead. It asks first if that would complete a task that waits for others or has open subtasks. */
export async function confirmEarlyCompletion(taskIds: string[], stepId: string) {
  const { project } = useRuntime.getState();
  const completes = project.workflows.some((workflow) => completingStep(workflow)?.id === stepId);
  const tasks = taskIds
    .flatMap((id) => project.tasks[id] ?? [])
    .filter(({ state, awaitsDependencies, subtasks }) => isActive(state) && (awaitsDependencies || subtasks.open > 0));
  if (!completes || tasks.length === 0) return true;

  useQuestion.getState().question?.answer(false);
  return new Promise<boolean>((resolve) => {
    function answer(goesAhead: boolean) {
      useQuestion.setState({ question: null });
      resolve(goesAhead);
    }
    useQuestion.setState({ question: { tasks, answer } });
  });
}

export function EarlyCompletionOutlet() {
  const { question } = useQuestion();
  return (
    <Suspense>
      {question && (
        <EarlyCompletionDialog
          tasks={question.tasks}
          onConfirm={() => question.answer(true)}
          onClose={() => question.answer(false)}
        />
      )}
    </Suspense>
  );
}
