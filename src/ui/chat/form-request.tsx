import { MessageCircleQuestion } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { FormField, FormValue, FormValues } from '@/domain/agent-form';
import { valueIn } from '@/domain/form-answers';
import { api, keyed } from '@/store/api';
import { useDraft } from '@/store/drafts';
import { Button } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { WaitingCard } from '../kit/waiting-card';
import { useHasRole } from '../shell/me';
import { useChatAddress } from './chat-context';
import type { FormRequestProps } from './form';
import { FormFieldControl } from './form-field';

const noEntries = { entries: {} as FormValues };

/** What is sent for an entry. Numbers are typed as text, and an empty field is left out. */
function valueToSend(field: FormField, entry: FormValue | undefined) {
  if (field.type === 'boolean') return entry === true;
  if (entry === undefined || entry === '' || field.type === 'unknown') return undefined;
  if (Array.isArray(entry) && entry.length === 0) return undefined;
  return field.type === 'number' || field.type === 'integer' ? Number(entry) : entry;
}

export default function FormRequestView({ form: { id, text, body }, onAnswered }: FormRequestProps) {
  const t = useTranslations('agentQuestions');
  const address = useChatAddress();
  const mayAnswer = useHasRole('member');
  const draft = useDraft(`form ${id}`, noEntries);
  // A draft is kept in the browser's storage, which is no place for a secret.
  const [secrets, setSecrets] = useState<FormValues>({});

  const entryOf = (field: FormField) => valueIn(field.secret ? secrets : draft.fields.entries, field) ?? field.initial;

  function enter(field: FormField, entry: FormValue) {
    if (field.secret) setSecrets({ ...secrets, [field.id]: entry });
    else draft.edit(({ entries }) => ({ entries: { ...entries, [field.id]: entry } }));
  }

  const settle = useAction(
    async (action: 'answer' | 'decline') => {
      const form = { ...address, messageId: id };
      const filled = body.fields.flatMap((field) => {
        const value = valueToSend(field, entryOf(field));
        return value === undefined ? [] : [[field.id, value] as const];
      });
      if (action === 'decline') await api.chat.declineForm.mutate(keyed(form));
      else await api.chat.answerForm.mutate(keyed({ ...form, values: Object.fromEntries(filled) }));
      draft.clear(draft.requestKey);
      await onAnswered?.();
    },
    { inline: true },
  );

  return (
    <WaitingCard icon={MessageCircleQuestion} title={t('title')} text={text} className="my-2">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void settle.run('answer');
        }}
      >
        <fieldset disabled={!mayAnswer} className="flex min-w-0 flex-col gap-3.5 p-3">
          {body.fields.map((field) => (
            <FormFieldControl
              key={field.id}
              field={field}
              question={text}
              entry={entryOf(field)}
              onEnter={(entry) => enter(field, entry)}
            />
          ))}
          <ErrorNote error={settle.error} />
          {mayAnswer && (
            <div className="flex gap-2 max-md:*:grow">
              <Button type="submit" variant="primary" disabled={settle.busy} busy={settle.args?.[0] === 'answer'}>
                {t('answer')}
              </Button>
              <Button
                disabled={settle.busy}
                busy={settle.args?.[0] === 'decline'}
                onClick={() => settle.run('decline')}
              >
                {t('decline')}
              </Button>
            </div>
          )}
        </fieldset>
      </form>
    </WaitingCard>
  );
}
