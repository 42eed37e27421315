import clsx from 'clsx';
import { Plus, Settings2 } from 'lucide-react';
import { nanoid } from 'nanoid';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { useIsPhone } from '../kit/use-media';
import { addStep, newStep } from './draft';
import { useEditor, useNameOf } from './editor-context';
import { freeName } from './free-name';
import { StepList } from './step-list';
import { FaultMark } from './step-marks';

const rowClass = 'target flex min-h-8 w-full items-center gap-2 rounded-md px-2 -outline-offset-2 hover:bg-wash';

/** Everything that can be selected: the workflow's settings, and its steps. */
export function Outline() {
  const t = useTranslations();
  const { edit, selectedStepId, isReadOnly, isLocked, apply, select } = useEditor();
  const showsSettings = !useIsPhone() && selectedStepId === undefined;
  const { steps } = edit.draft;

  function add() {
    const step = newStep(nanoid(), freeName(t('editorSteps.newStep'), steps));
    apply((now) => addStep(now, step));
    select({ stepId: step.id });
  }

  return (
    <div>
      <button
        type="button"
        aria-current={showsSettings}
        onClick={() => select('settings')}
        className={clsx(rowClass, 'font-medium', showsSettings && 'bg-accent-wash')}
      >
        <Settings2 className="text-muted" />
        <span className="mr-auto">{t('editor.settings')}</span>
        <FaultMark />
      </button>
      <h2 className="mt-3 mb-1 px-2 font-medium text-muted text-xs">{t('editorSteps.title')}</h2>
      <StepList />
      {!isReadOnly && steps.length < limits.stepsPerWorkflow && (
        <button type="button" disabled={isLocked} onClick={add} className={clsx(rowClass, 'mt-0.5 text-muted')}>
          <Plus /> {t('editorSteps.add')}
        </button>
      )}
      <PendingRelocations />
    </div>
  );
}

function PendingRelocations() {
  const t = useTranslations('editorSteps');
  const nameOf = useNameOf();
  const { base, draft, relocations } = useEditor().edit;
  return base.content.steps.map((from) => {
    const to = draft.steps.find(({ id }) => id === relocations[from.id]);
    return (
      to && (
        <p key={from.id} className="wrap-anywhere mt-2 rounded-md bg-warn-wash px-2 py-1.5 text-warn text-xs">
          {t('relocation', { from: from.name, to: nameOf(to) })}
        </p>
      )
    );
  });
}
