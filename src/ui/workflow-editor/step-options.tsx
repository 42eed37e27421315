import { useEditor, useNameOf } from './editor-context';

/** The draft's steps, for a select. */
export function StepOptions({ except }: { except?: string }) {
  const nameOf = useNameOf();
  return useEditor()
    .edit.draft.steps.filter(({ id }) => id !== except)
    .map((step) => (
      <option key={step.id} value={step.id}>
        {nameOf(step)}
      </option>
    ));
}
