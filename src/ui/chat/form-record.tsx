import { MessageCircleQuestion } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { FormField, FormValue } from '@/domain/agent-form';
import { showValue, valueIn } from '@/domain/form-answers';
import type { MessageOf } from '@/domain/message';

export default function FormRecordView({ form: { text, body } }: { form: MessageOf<'form'> }) {
  const t = useTranslations('agentQuestions');
  const { fields, answer } = body;
  const values = answer.status === 'answered' ? answer.values : null;
  // Unanswered questions stay readable, so that they can still be answered in a message.
  const shown = fields.filter((field) =>
    values ? valueIn(values, field) !== undefined : field.required || field.type !== 'text' || fields.length === 1,
  );

  function show(field: FormField, value: FormValue | null | undefined) {
    if (value === undefined) return 'choices' in field && field.choices.map(({ label }) => label).join(' / ');
    if (value === null) return t('secretSent');
    return typeof value === 'boolean' ? t(value ? 'yes' : 'no') : showValue(field, value);
  }

  return (
    <div className="py-1.5">
      <div className="flex gap-2 rounded-lg border px-3 py-2">
        <MessageCircleQuestion className="mt-0.5 pointer-coarse:mt-1 text-muted" />
        <div className="wrap-anywhere flex min-w-0 flex-col gap-1 whitespace-pre-wrap">
          <p>{text}</p>
          {shown.map((field) => (
            <dl key={field.id}>
              <dt className="text-muted text-xs">
                {[field.label, 'choices' in field && field.description].filter(Boolean).join(' · ')}
              </dt>
              <dd className={values ? 'font-medium' : 'text-muted'}>
                {show(field, values ? valueIn(values, field) : undefined)}
              </dd>
            </dl>
          ))}
          <p className="text-muted text-xs">{'by' in answer ? t(answer.status, { name: answer.by }) : t('expired')}</p>
        </div>
      </div>
    </div>
  );
}
