import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { WorkflowDraft } from '@/domain/workflow';
import { Field, Input } from '../kit/field';
import { changeWorkflow } from './draft';
import { useEditor } from './editor-context';
import { FormFrame, Section, useNameFault } from './form-frame';
import { KeptSection } from './kept-section';
import { ProfileFields } from './profile-fields';
import { PromptInput } from './prompt-input';

export function WorkflowForm() {
  const t = useTranslations('editor');
  const { edit, apply } = useEditor();
  const { name, description, prompt, profile, kept } = edit.draft;
  const nameFault = useNameFault();
  const change = (fields: Partial<WorkflowDraft>) => apply((now) => changeWorkflow(now, fields));
  return (
    <FormFrame header={<h2 className="font-semibold text-base">{t('settings')}</h2>}>
      <Section title={t('general')}>
        <Field label={t('name')} fault={nameFault}>
          <Input
            value={name}
            maxLength={limits.nameCharacters}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <Field label={t('description')}>
          <PromptInput value={description} onChange={({ target }) => change({ description: target.value })} />
        </Field>
      </Section>
      <Section title={t('agent')}>
        <ProfileFields profile={profile} inherits="inheritCurrent" onChange={(profile) => change({ profile })} />
        <Field label={t('prompt')} hint={t('promptHint')}>
          <PromptInput value={prompt} onChange={({ target }) => change({ prompt: target.value })} />
        </Field>
      </Section>
      <KeptSection entries={Object.entries({ ...kept, ...profile?.kept })} />
    </FormFrame>
  );
}
