import { ArrowLeft } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { ImportPreview, ImportResult } from '@/domain/workflow-file';
import { Button } from '../kit/button';
import { Checkbox } from '../kit/checkbox';
import type { FormText } from '../kit/field';
import { FormDialog } from '../kit/form-dialog';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { ImportPreviewList } from './import-preview';

/** What would happen, and the call that makes it happen. */
export interface Proposal {
  preview: ImportPreview;
  confirm(): Promise<ImportResult>;
  /** For a source whose workflows can replace those of the same name. */
  replacing?: { isOn: boolean; turn(on: boolean): Promise<Proposal> };
}

type Propose = () => Promise<Proposal>;

interface ImportDialogProps {
  title: string;
  hint: string;
  /** From the form's fields. */
  propose(text: FormText): Promise<Proposal>;
  onClose(): void;
  /** The fields. One of them may ask for a preview by itself. */
  children(preview: (propose: Propose) => void): ReactNode;
}

/** Asks for a source, previews it, and imports it once that is confirmed. */
export function ImportDialog({ title, hint, propose, onClose, children }: ImportDialogProps) {
  const t = useTranslations('workflowFiles');
  const [proposal, setProposal] = useState<Proposal | null>(null);
  const action = useAction((work: () => Promise<unknown>) => work(), { inline: true });
  const preview = (from: Propose) => action.run(() => from().then(setProposal));
  // Through the action, which clears an error that is no longer true.
  const back = () => action.run(async () => setProposal(null));
  const confirm = (confirmed: Proposal) =>
    action.run(async () => {
      toast.success(t('imported', counts(await confirmed.confirm())));
      onClose();
    });

  const count = proposal?.preview.workflows.filter(({ skip }) => !skip).length ?? 0;
  const hasNamesake = proposal?.preview.workflows.some(({ skip }) => skip === 'name_taken');
  const replacing = proposal?.replacing;

  function submitProps() {
    if (!proposal) {
      return { submitLabel: t('preview'), onSubmit: (text: FormText) => preview(() => propose(text)) };
    }
    if (count > 0) return { submitLabel: t('confirm', { count }), onSubmit: () => confirm(proposal) };
    return { submitLabel: t('back'), onSubmit: back };
  }

  return (
    <FormDialog
      {...submitProps()}
      title={title}
      description={proposal ? t('previewHint', counts(proposal.preview)) : hint}
      action={action}
      onClose={onClose}
    >
      {/* Hidden and not removed, so that Back finds what was typed. */}
      <fieldset hidden={proposal !== null} disabled={proposal !== null} className="flex min-w-0 flex-col gap-4">
        {children(preview)}
      </fieldset>
      {replacing && (replacing.isOn || hasNamesake) && (
        <Checkbox
          label={t('replace')}
          hint={t('replaceHint')}
          checked={replacing.isOn}
          onChange={(on) => preview(() => replacing.turn(on))}
        />
      )}
      {proposal && <ImportPreviewList preview={proposal.preview} />}
      {count > 0 && (
        <Button variant="ghost" icon={ArrowLeft} onClick={back} className="-my-2 -ml-2.5 self-start">
          {t('back')}
        </Button>
      )}
    </FormDialog>
  );
}

const counts = ({ created, replaced, skipped }: ImportResult) => ({
  created: created.length,
  replaced: replaced.length,
  skipped: skipped.length,
});
