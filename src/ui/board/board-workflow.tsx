import { useTranslations } from 'use-intl';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { useRuntime } from '@/store/runtime-store';
import { Select } from '../kit/field';

const useChoice = create(persist(() => ({ workflowId: '' }), { name: 'taskproof.board' }));

export const showOnBoard = (workflowId: string) => useChoice.setState({ workflowId });

/** The workflow that this browser's board shows. */
export function useBoardWorkflow() {
  const { workflowId } = useChoice();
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
