import { useTranslations } from 'use-intl';
import { createBrowserStore } from '@/store/browser-store';
import { projectKey } from '@/store/open-project';
import { useRuntime } from '@/store/runtime-store';
import { Select } from '../kit/field';

const useChoice = createBrowserStore<Record<string, string>>('taskproof.board', {});

export const showOnBoard = (workflowId: string) => useChoice.setState({ [projectKey('workflowId')]: workflowId });

/** The workflow that this browser shows on the project's board. */
export function useBoardWorkflow() {
  // Release 0.1.0 kept one choice for all projects.
  const workflowId = useChoice((choices) => choices[projectKey('workflowId')] ?? choices.workflowId);
  return useRuntime(({ project }) => project.workflows.find(({ id }) => id === workflowId) ?? project.workflows[0]);
}

export function WorkflowPicker() {
  const t = useTranslations('board');
  const workflows = useRuntime((state) => state.project.workflows);
  const shown = useBoardWorkflow();
  if (workflows.length < 2) return null;
  return (
    <Select
      quiet
      aria-label={t('workflow')}
      value={shown?.id}
      onChange={(event) => showOnBoard(event.target.value)}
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
