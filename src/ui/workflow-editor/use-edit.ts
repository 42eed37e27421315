import { useEffect } from 'react';
import { create } from 'zustand';
import type { Workflow, WorkflowDraft } from '@/domain/workflow';
import { beginEdit, type Edit, isDirty, rebase } from './draft';

// Outside the screen, so that a draft outlives a navigation that could not be stopped for a warning.
const useUnsaved = create<Partial<Record<string, Edit>>>(() => ({}));

export const useUnsavedEdit = (key: string) => useUnsaved((edits) => edits[key]);

/** Only a draft that differs from its base is held, so a clean one follows its source. */
const hold = (key: string, edit: Edit) => useUnsaved.setState({ [key]: isDirty(edit) ? edit : undefined });

/** The edit with a later save merged into it. If the two clash, it stays as it is until a person has chosen. */
function catchUp(edit: Edit, latest: Workflow | undefined) {
  if (!latest || latest.revision <= (edit.base.revision ?? 0)) return { edit, clashes: [] };
  const { rebased, clashes } = rebase(edit, latest);
  return { edit: clashes.length > 0 ? edit : rebased, clashes };
}

/** The draft of `source`. What others save, as `latest`, is merged into it. */
export function useEdit(key: string, source: WorkflowDraft, latest: Workflow | undefined) {
  const unsaved = useUnsavedEdit(key);
  const { edit, clashes } = catchUp(unsaved ?? beginEdit(source), latest);
  useEffect(() => {
    if (unsaved && edit !== unsaved) hold(key, edit);
  }, [key, edit, unsaved]);
  return {
    edit,
    clashes,
    isDirty: isDirty(edit),
    apply(change: (edit: Edit) => Edit) {
      const changed = change(useUnsaved.getState()[key] ?? beginEdit(source));
      hold(key, changed);
      return changed;
    },
    discard: () => useUnsaved.setState({ [key]: undefined }),
  };
}
