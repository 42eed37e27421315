import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';

interface SaveControlsProps {
  isNew: boolean;
  isDirty: boolean;
  /** A notice offers the ways to save instead. */
  isBlocked: boolean;
  busy: boolean;
  onSave(): void;
  onDiscard(): void;
}

export function SaveControls({ isNew, isDirty, isBlocked, busy, onSave, onDiscard }: SaveControlsProps) {
  const t = useTranslations('editor');
  const isUnsaved = isNew || isDirty;
  return (
    <>
      <p role="status" className="mr-auto whitespace-nowrap text-muted text-xs md:mr-1.5">
        {isUnsaved && t(isNew ? 'notSavedYet' : 'unsaved')}
      </p>
      <Button disabled={!isDirty || busy} onClick={onDiscard}>
        {t('discard')}
      </Button>
      <Button variant="primary" disabled={!isUnsaved || isBlocked} busy={busy} onClick={onSave} className="max-md:w-24">
        {t('save')}
      </Button>
    </>
  );
}
