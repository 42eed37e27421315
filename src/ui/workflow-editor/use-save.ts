import { useRef, useState } from 'react';
import { serverErrorIn } from '@/domain/api-error';
import type { Step, Workflow } from '@/domain/workflow';
import { api, newRequestKey } from '@/store/api';
import { rememberWorkflow } from '@/store/runtime-store';
import { useAction } from '../kit/use-action';
import { type Edit, rebase, strandedStep } from './draft';

/** A save that waits to be told where a dropped step's tasks go. */
interface Stranded {
  step: Step;
  count: number;
}

/** Saves an edit of the stored workflow, or creates one if there is none. */
export function useSave(stored: Workflow | undefined, onSaved: (saved: Workflow) => void) {
  const [stranded, setStranded] = useState<Stranded | null>(null);
  const lastRequest = useRef({ body: '', key: '' });

  /** The same input keeps its key, so that saving again after a lost reply gets that reply. */
  function keyedOnce<Input extends object>(input: Input) {
    const body = JSON.stringify(input);
    if (lastRequest.current.body !== body) lastRequest.current = { body, key: newRequestKey() };
    return { ...input, requestKey: lastRequest.current.key };
  }

  async function update(edit: Edit, workflowId: string, revision: number): Promise<Workflow | null> {
    try {
      const { draft, relocations } = edit;
      return await api.workflows.update.mutate(keyedOnce({ ...draft, workflowId, revision, relocations }));
    } catch (error) {
      const code = serverErrorIn(error)?.code;
      if (code !== 'conflict' && code !== 'precondition') throw error;
      // The live connection may be behind.
      const latest = (await api.workflows.list.query()).find(({ id }) => id === workflowId);
      if (!latest) throw error;
      rememberWorkflow(latest);
      if (latest.revision !== revision) {
        const { rebased, clashes } = rebase(edit, latest);
        return clashes.length > 0 ? null : update(rebased, workflowId, latest.revision);
      }
      const counts = await api.workflows.countTasks.query({ workflowId });
      const step = strandedStep(edit, latest, counts);
      if (!step) throw error;
      setStranded({ step, count: counts[step.id] ?? 0 });
      return null;
    }
  }

  const action = useAction(async (edit: Edit) => {
    setStranded(null);
    const { revision } = edit.base;
    const saved =
      stored && revision !== null
        ? await update(edit, stored.id, revision)
        : await api.workflows.create.mutate(keyedOnce(edit.draft));
    if (!saved) return;
    rememberWorkflow(saved);
    onSaved(saved);
  });

  return { run: action.run, busy: action.busy, stranded, cancel: () => setStranded(null) };
}
