import { useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { createBrowserStore } from '@/store/browser-store';
import { projectKey } from '@/store/open-project';
import { useRuntime } from '@/store/runtime-store';
import { isDeparting } from '../kit/departure';
import { Select } from '../kit/select';
import { changeFilter, presentFilter, useTaskFilter } from '../task-list/task-filter';

const useChoice = createBrowserStore<Record<string, string>>('taskproof.board', {});

/** For the next visit whose address names no workflow. */
export const showOnBoard = (workflowId: string) => useChoice.setState({ [projectKey('workflowId')]: workflowId });

/** Does nothing on another screen. */
export function switchOpenBoard(workflowId: string) {
  const named = presentFilter().workflow;
  if (location.pathname === '/' && named && named !== workflowId) changeFilter({ workflow: workflowId });
}

/** The workflow that the address names, or else the one that this browser chose last. */
export function useBoardWorkflow() {
  // Release 0.1.0 kept one choice for all projects.
  const chosenId = useChoice((choices) => choices[projectKey('workflowId')] ?? choices.workflowId);
  const workflowId = useTaskFilter().workflow || chosenId;
  return useRuntime(({ project }) => project.workflows.find(({ id }) => id === workflowId) ?? project.workflows[0]);
}

export function WorkflowPicker() {
  const t = useTranslations('board');
  const workflows = useRuntime((state) => state.project.workflows);
  const shown = useBoardWorkflow();
  const linkedId = useTaskFilter().workflow;
  const unnamedId = workflows.length > 1 && shown?.id !== linkedId ? shown?.id : undefined;
  // The address names the board, so that it opens the same one for someone else.
  useEffect(() => {
    if (unnamedId && !isDeparting()) changeFilter({ workflow: unnamedId });
  }, [unnamedId]);

  function choose(workflowId: string) {
    showOnBoard(workflowId);
    changeFilter({ workflow: workflowId });
  }
  if (workflows.length < 2) return null;
  return (
    <Select
      quiet
      aria-label={t('workflow')}
      value={shown?.id}
      onChange={(event) => choose(event.target.value)}
      className="max-w-40 max-md:-ml-2 max-md:*:font-semibold max-md:*:text-ink md:max-w-56"
    >
      {workflows.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
