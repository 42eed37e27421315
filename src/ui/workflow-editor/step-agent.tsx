import { Fragment } from 'react';
import { useTranslations } from 'use-intl';
import { Field } from '../kit/field';
import { type StepSectionProps, useEditor } from './editor-context';
import { Section } from './form-frame';
import { ProfileFields } from './profile-fields';
import { PromptInput } from './prompt-input';

const placeholders = [
  ['{{task_prompt}}', 'prompt'],
  ['{task_title}', 'title'],
  ['{task_id}', 'id'],
  ['{step_entry_number}', 'entry'],
] as const;

export function StepAgent({ step, change }: StepSectionProps) {
  const t = useTranslations('editorStep');
  const editorText = useTranslations('editor');
  const { draft } = useEditor().edit;
  const legend = (
    <span className="grid grid-cols-[auto_1fr] gap-x-3 gap-y-0.5">
      {placeholders.map(([written, meaning]) => (
        <Fragment key={written}>
          <code className="whitespace-nowrap text-ink">{written}</code>
          <span>{t(`placeholders.${meaning}`)}</span>
        </Fragment>
      ))}
    </span>
  );
  return (
    <Section title={editorText('agent')}>
      <ProfileFields
        profile={step.profile}
        inherits={draft.profile ? 'inheritWorkflow' : 'inheritCurrent'}
        onChange={(profile) => change({ profile })}
      />
      <Field label={editorText('prompt')} hint={legend}>
        <PromptInput
          value={step.prompt}
          placeholder={t('promptPlaceholder')}
          onChange={({ target }) => change({ prompt: target.value })}
        />
      </Field>
    </Section>
  );
}
