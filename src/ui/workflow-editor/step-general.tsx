import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { startIndex } from '@/domain/workflow';
import { Checkbox } from '../kit/checkbox';
import { Field, Input } from '../kit/field';
import { InfoHelp } from '../kit/info-help';
import { ColourPicker } from './colour-picker';
import { type StepSectionProps, useEditor } from './editor-context';
import { Section, useNameFault } from './form-frame';

export function StepGeneral({ step, change }: StepSectionProps) {
  const t = useTranslations('editorStep');
  const editorText = useTranslations('editor');
  const { edit, isLocked } = useEditor();
  const nameFault = useNameFault(step.id);
  const { steps } = edit.draft;
  const completion = steps.at(-1) === step && (
    <div className="relative mt-3 pointer-coarse:mt-0 flex items-start gap-1">
      <Checkbox
        label={t('completes')}
        checked={step.completeTaskOnEnter}
        disabled={isLocked}
        onChange={(completeTaskOnEnter) => change({ completeTaskOnEnter })}
      />
      <InfoHelp label={t('completesAbout')}>{t('completesHelp')}</InfoHelp>
    </div>
  );
  return (
    <Section title={editorText('general')} footer={completion}>
      <div className="grid @lg:grid-cols-[1fr_auto] gap-4">
        <Field label={editorText('name')} fault={nameFault}>
          <Input
            value={step.name}
            maxLength={limits.nameCharacters}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <ColourPicker color={step.color} onChange={(color) => change({ color })} />
      </div>
      <div className="flex flex-col gap-3 pointer-coarse:gap-0">
        <Checkbox
          label={t('isStart')}
          hint={t('isStartHint')}
          checked={step.isStart && steps[startIndex(edit.draft)] === step}
          onChange={(isStart) => change({ isStart })}
        />
        <Checkbox
          label={t('allowManualMove')}
          hint={t('allowManualMoveHint')}
          checked={step.allowManualMove}
          onChange={(allowManualMove) => change({ allowManualMove })}
        />
        <Checkbox
          label={t('showInPalette')}
          hint={t('showInPaletteHint')}
          checked={step.showInCommandPanel}
          onChange={(showInCommandPanel) => change({ showInCommandPanel })}
        />
      </div>
    </Section>
  );
}
