import { create } from 'zustand';
import type { WorkflowDraft } from '@/domain/workflow';
import { beginEdit, type Edit, isDirty } from './draft';

// Outside the screen, so that a draft outlives a navigation that could not be stopped for a warning.
const useUnsaved = create<Partial<Record<string, Edit>>>(() => ({}));

export const useUnsavedEdit = (key: string) => useUnsaved((edits) => edits[key]);

/** Only a draft that differs from its base is held, so a clean one follows `source`. */
export function useEdit(key: string, source: WorkflowDraft) {
  const unsaved = useUnsavedEdit(key);
  return {
    edit: unsaved ?? beginEdit(source),
    isDirty: unsaved !== undefined,
    apply(change: (edit: Edit) => Edit) {
      const changed = change(useUnsaved.getState()[key] ?? beginEdit(source));
      useUnsaved.setState({ [key]: isDirty(changed) ? changed : undefined });
      return changed;
    },
    discard: () => useUnsaved.setState({ [key]: undefined }),
  };
}
