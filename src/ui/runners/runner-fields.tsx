import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Runner } from '@/domain/runner';
import { Field, type FormText, Input } from '../kit/field';
import { verbatim } from '../kit/verbatim';

/** A Chinese keyboard types other commas. */
const LABEL_SEPARATORS = /[\s,，、]+/;

export const readRunnerFields = (text: FormText) => ({
  name: text('name'),
  labels: text('labels').split(LABEL_SEPARATORS).filter(Boolean),
});

export function RunnerFields({ runner }: { runner?: Runner }) {
  const t = useTranslations('runners');
  return (
    <>
      <Field label={t('name')}>
        <Input required name="name" maxLength={limits.nameCharacters} defaultValue={runner?.name} />
      </Field>
      <Field label={t('labels')} hint={t('labelsHint')}>
        <Input name="labels" defaultValue={runner?.labels.join(', ')} {...verbatim} />
      </Field>
    </>
  );
}
