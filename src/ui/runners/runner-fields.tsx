import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { Runner } from '@/domain/runner';
import { Field, Input } from '../kit/field';
import { verbatim } from '../kit/verbatim';

/** A Chinese keyboard types other commas. */
const LABEL_SEPARATORS = /[\s,，、]+/;

export const readRunnerFields = (text: (name: string) => string) => ({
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
