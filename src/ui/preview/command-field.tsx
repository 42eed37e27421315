import { useQuery } from '@tanstack/react-query';
import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Repository } from '@/domain/repository';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { Field, Textarea } from '../kit/field';
import { verbatim } from '../kit/verbatim';

interface CommandFieldProps {
  repository: Repository;
  /** The field is required, and starts out with the suggestion if no command is stored. */
  isNeeded?: boolean;
}

/** A repository's preview command, as the form's `previewCommand`. */
export function PreviewCommandField({ repository: { id, previewCommand }, isNeeded = false }: CommandFieldProps) {
  const t = useTranslations('preview');
  const suggested = useQuery({
    queryKey: ['preview-suggestion', id],
    queryFn: () => api.preview.suggest.query({ repositoryId: id }),
  }).data?.command;
  const [typed, setTyped] = useState<string | null>(null);
  const value = typed ?? (previewCommand || (isNeeded && suggested) || '');
  return (
    <div className="flex flex-col gap-1.5">
      <Field label={t('command')} hint={t('commandHint')}>
        <Textarea
          name="previewCommand"
          rows={2}
          required={isNeeded}
          value={value}
          onChange={(event) => setTyped(event.target.value)}
          {...verbatim}
        />
      </Field>
      {suggested && suggested !== value && (
        <Button icon={Sparkles} title={suggested} onClick={() => setTyped(suggested)} className="self-start">
          {t('useSuggestion')}
        </Button>
      )}
    </div>
  );
}
