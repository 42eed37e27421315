import { limits } from '@/domain/limits';
import { Field, Textarea } from './field';
import { FormDialog } from './form-dialog';
import type { FormDialogProps } from './form-dialog-view';
import { ONLY_FIELD } from './form-problems';
import { useAction } from './use-action';

interface NoteDialogProps
  extends Pick<FormDialogProps, 'title' | 'description' | 'submitLabel' | 'danger' | 'onClose'> {
  label: string;
  onSave(text: string): Promise<unknown>;
}

/** Asks for a few words, and closes once they are saved. */
export function NoteDialog({ label, onSave, ...dialog }: NoteDialogProps) {
  const save = useAction((text: string) => onSave(text).then(dialog.onClose), { inline: true });
  return (
    <FormDialog {...dialog} action={save} onSubmit={(text) => save.run(text('note'))}>
      <Field label={label} path={ONLY_FIELD}>
        <Textarea required name="note" rows={3} maxLength={limits.noteCharacters} />
      </Field>
    </FormDialog>
  );
}
