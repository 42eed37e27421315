import { useRouter } from 'next/navigation';
import { useRef } from 'react';
import { useTranslations } from 'use-intl';
import { firstLine } from '@/domain/first-line';
import { api } from '@/store/api';
import { clearDraft, readDraft } from '@/store/drafts';
import { rememberTasks } from '@/store/runtime-store';
import { openingInput } from '../chat/opening-composer';
import type { Uploads } from '../chat/use-uploads';
import { nonEmptyLines } from '../kit/field';
import { refuseField } from '../kit/form-problems';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { useSendOnce } from '../kit/use-send-once';
import { argvOf } from '../proof/command-line';
import { raceInput } from '../race/form/race-draft';
import { showOnBoard, switchOpenBoard } from './board-workflow';
import { emptyForm, noIssue, relations } from './new-task-draft';
import { newTaskForm } from './new-task-form';
import type { NewTask } from './use-new-task';

/** Sends the New task form, and then shows the task: its page if it has started, or else its board. */
export function useCreateTask(form: NewTask, uploads: Uploads, onClose: () => void) {
  const { origin, draft, fields, edit, workflow, stepId, startStepId, relation, agentId, chosenRepositories } = form;
  const { issueUrl, isPull, isTaken, hasAgent, isRace, mayChooseRunner } = form;
  const t = useTranslations('newTask');
  const intake = useTranslations('intake');
  const checkForm = useTranslations('checkForm');
  const router = useRouter();
  const sendOnce = useSendOnce(newTaskForm(origin));

  function checkOf(line: string) {
    const argv = argvOf(line);
    if (!argv) throw refuseField('checks', checkForm('unclosedQuote'));
    return { kind: 'command' as const, name: firstLine(line), argv };
  }

  const acceptances = useRef<Promise<unknown>[]>([]);
  const noteAcceptance = (answer: Promise<unknown>) => acceptances.current.push(answer);

  const create = useAction(
    async () => {
      // The task's workspace must get a set-up that was accepted a moment ago.
      await Promise.allSettled(acceptances.current);
      if (!(await uploads.finish())) return;
      const { fields: written, requestKey } = readDraft(draft, emptyForm);
      const shared = {
        ...openingInput(written, agentId),
        checks: hasAgent ? nonEmptyLines(fields.checkLines).map(checkOf) : [],
        fixAttempts: fields.fixAttempts,
        agentId,
        workflow: workflow?.id,
        step: stepId,
        race: isRace ? raceInput(written) : undefined,
        runnerLabel: (mayChooseRunner && written.runnerLabel) || undefined,
      };
      const takeIssue = (key: string) =>
        api.intake.take.mutate({
          ...shared,
          url: issueUrl,
          title: written.issueTitle?.trim() || undefined,
          instructions: written.prompt,
          baseBranch: written.issueBase || undefined,
          requestKey: key,
        });
      const createOwn = async (key: string) => {
        const created = await api.tasks.create.mutate({
          ...shared,
          title: written.title.trim() || firstLine(written.prompt),
          prompt: written.prompt,
          ...(origin ? relations[relation](origin.id) : { repositories: chosenRepositories }),
          requestKey: key,
        });
        return { ...created, isNew: true };
      };
      const { isNew, ...task } = await sendOnce(issueUrl ? takeIssue : createOwn);
      rememberTasks([task]);
      showOnBoard(task.workflowId);
      // What was written for an agent, and went to none, stays in the draft.
      if (isNew && !isPull) clearDraft(draft, requestKey);
      else edit(noIssue);
      onClose();
      if (!isNew && !isTaken) toast.success(intake('alreadyTaken'));
      if (stepId === startStepId || !isNew || isPull) router.push(`/tasks/${task.id}`);
      else {
        switchOpenBoard(task.workflowId);
        toast.success(t('added', { step: task.step }));
      }
    },
    { inline: true },
  );

  return { create, noteAcceptance };
}
