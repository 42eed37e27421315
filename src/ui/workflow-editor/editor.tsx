import { useState, useTransition } from 'react';
import { useTranslations } from 'use-intl';
import { stepIndex, type Workflow, type WorkflowDraft } from '@/domain/workflow';
import { faultsOf } from '@/domain/workflow-faults';
import { toast } from '../kit/toast';
import { replacePage, useCloseOnBack } from '../kit/use-close-on-back';
import { useIsPhone } from '../kit/use-media';
import { useHasRole } from '../shell/me';
import { ConflictNotice } from './conflict-notice';
import { deleteStep, endsCompletion, rebase } from './draft';
import { EditorContext, type Selection } from './editor-context';
import { EditorHeader } from './editor-header';
import { DesktopPanes, PhonePanes } from './editor-panes';
import { LeaveWarning } from './leave-warning';
import { DeletedNotice, NoCompletionNotice, ReadOnlyNotice } from './notices';
import { RelocationDialog } from './relocation-dialog';
import { SaveControls } from './save-controls';
import { StepForm } from './step-form';
import { useEdit } from './use-edit';
import { useSave } from './use-save';
import { WorkflowForm } from './workflow-form';

interface EditorProps {
  editKey: string;
  /** What a clean draft shows. */
  source: WorkflowDraft;
  /** Undefined for a new workflow, and for one that was deleted under a draft. */
  stored: Workflow | undefined;
}

export function Editor({ editKey, source, stored }: EditorProps) {
  const t = useTranslations('editor');
  const isPhone = useIsPhone();
  const isMember = useHasRole('member');
  const [selection, select] = useState<Selection>(null);
  const [isOpeningSaved, openSaved] = useTransition();
  const saving = useSave(stored, showSaved);
  const busy = saving.busy || isOpeningSaved;
  // Merge nothing while saving: our own save's live update can come before its reply, and would look like a
  // colleague's.
  const { edit, clashes, isDirty, apply, discard } = useEdit(editKey, source, busy ? undefined : stored);
  const { draft, base } = edit;
  const step = draft.steps.find(({ id }) => selection !== 'settings' && id === selection?.stepId);
  const faults = faultsOf(draft);

  function showSaved(saved: Workflow) {
    toast.success(t('saved'));
    discard();
    // New steps have their real ids now.
    const savedStep = step && (saved.steps.find(({ id }) => id === step.id) ?? saved.steps[stepIndex(draft, step.id)]);
    if (savedStep) select({ stepId: savedStep.id });
    // Every workflow has this same page, so the router has nothing to fetch.
    if (!stored) replacePage(() => openSaved(() => history.replaceState(null, '', `/workflows/${saved.id}`)));
  }

  function discardWithUndo() {
    discard();
    toast.info(t('discarded'), { id: editKey, action: { label: t('undo'), onClick: () => apply(() => edit) } });
  }

  function save() {
    const [fault] = faults;
    if (!fault) {
      void saving.run(edit);
      return;
    }
    select(fault.stepId ? { stepId: fault.stepId } : 'settings');
    toast.error(t('fixFaults'));
  }

  const { stranded } = saving;
  const isReadOnly = !isMember || Boolean(stored?.synced);
  const isNew = base.revision === null;
  const isDeleted = !isNew && !stored;
  const controls = !isReadOnly && (
    <SaveControls
      isNew={isNew}
      isDirty={isDirty}
      busy={busy}
      isBlocked={isDeleted || clashes.length > 0}
      onSave={save}
      onDiscard={discardWithUndo}
    />
  );
  const form = step ? <StepForm key={step.id} step={step} stored={stored} /> : <WorkflowForm />;
  const showsForm = step !== undefined || selection === 'settings';
  useCloseOnBack(isPhone && showsForm, () => select(null));

  return (
    <EditorContext
      value={{ edit, faults, isReadOnly, isLocked: isReadOnly || busy, selectedStepId: step?.id, select, apply }}
    >
      <EditorHeader stored={stored} isDirty={isDirty} leadsToOverview={isPhone && showsForm}>
        {!isPhone && controls}
      </EditorHeader>
      {isReadOnly && <ReadOnlyNotice syncedFile={stored?.synced?.file} />}
      {stored && clashes.length > 0 && (
        <ConflictNotice
          clashes={clashes}
          versions={{ mine: draft, theirs: stored }}
          onChoose={(winner) => apply((now) => rebase(now, stored, winner).rebased)}
        />
      )}
      {isDeleted && <DeletedNotice busy={busy} onSaveAsNew={save} />}
      {endsCompletion(edit) && <NoCompletionNotice />}
      {isPhone ? <PhonePanes form={showsForm && form} controls={controls} /> : <DesktopPanes form={form} />}
      {isDirty && <LeaveWarning onLeave={discard} />}
      {stranded && (
        <RelocationDialog
          key={stranded.step.id}
          occasion="saving"
          step={stranded.step}
          count={stranded.count}
          onChoose={(to) => saving.run(apply((now) => deleteStep(now, stranded.step.id, to)))}
          onClose={saving.cancel}
        />
      )}
    </EditorContext>
  );
}
