import { useId } from 'react';
import { useTranslations } from 'use-intl';
import type { FormField, FormValue } from '@/domain/agent-form';
import { Checkbox } from '../kit/checkbox';
import { Field, Input } from '../kit/field';

interface ControlProps<Type extends FormField['type'] = FormField['type']> {
  field: FormField & { type: Type };
  /** The form's own message, which names a field that has no label. */
  question: string;
  entry: FormValue | undefined;
  onEnter(entry: FormValue): void;
}

const inputTypes = { email: 'email', uri: 'url', date: 'date', 'date-time': 'text' };

export function FormFieldControl({ field, ...props }: ControlProps) {
  const t = useTranslations('agentQuestions');
  const { entry, onEnter } = props;
  const label = field.label || t('yourAnswer');
  const typed = {
    required: field.required,
    autoComplete: 'off',
    value: String(entry ?? ''),
    onChange: ({ target }: { target: HTMLInputElement }) => onEnter(target.value),
  };
  switch (field.type) {
    case 'one':
    case 'many':
      return <Choices field={field} {...props} />;
    case 'boolean':
      return <Checkbox label={label} hint={field.description} checked={entry === true} onChange={onEnter} />;
    case 'text': {
      const { description, pattern, secret, format } = field;
      const hints = [description, pattern && t('pattern', { pattern }), secret && t('secretHint')];
      return (
        <Field label={label} hint={hints.filter(Boolean).join(' · ')}>
          <Input {...typed} type={secret ? 'password' : format && inputTypes[format]} />
        </Field>
      );
    }
    case 'number':
    case 'integer':
      return (
        <Field label={label} hint={field.description}>
          <Input {...typed} type="number" step={field.type === 'integer' ? 1 : 'any'} min={field.min} max={field.max} />
        </Field>
      );
    case 'unknown':
      return (
        <div className="wrap-anywhere">
          <p className="font-medium">{label}</p>
          <p className="text-muted text-xs">{t('unknownType')}</p>
        </div>
      );
  }
}

function Choices({ field, question, entry, onEnter }: ControlProps<'one' | 'many'>) {
  const name = useId();
  const isMany = field.type === 'many';
  const picked = [entry ?? []].flat().map(String);

  function toggle(value: string) {
    if (!isMany) return onEnter(value);
    onEnter(picked.includes(value) ? picked.filter((other) => other !== value) : [...picked, value]);
  }

  return (
    <fieldset aria-label={field.label || question} className="wrap-anywhere min-w-0">
      {(field.label || field.description) && (
        <legend className="mb-1.5 flex flex-col">
          <span className="font-medium">{field.label}</span>
          <span className="text-muted">{field.description}</span>
        </legend>
      )}
      <div className="divide-y overflow-hidden rounded-lg border">
        {field.choices.map(({ value, label, description, preview }) => (
          <label
            key={value}
            className="target flex items-start gap-2.5 px-2.5 pointer-coarse:py-2.5 py-1.5 has-enabled:cursor-pointer has-checked:bg-accent-wash"
          >
            <span className="flex h-lh items-center">
              <input
                type={isMany ? 'checkbox' : 'radio'}
                name={name}
                required={field.required && !isMany}
                checked={picked.includes(value)}
                onChange={() => toggle(value)}
                onClick={() => {
                  // A radio button cannot otherwise be taken back, as for an answer in one's own words.
                  if (!isMany && !field.required && picked.includes(value)) onEnter('');
                }}
                className="pointer-coarse:size-5 size-4 cursor-[inherit] accent-accent-fill"
              />
            </span>
            <span className="flex min-w-0 flex-1 flex-col">
              {label}
              {description && <span className="text-muted text-xs">{description}</span>}
              {preview && picked.includes(value) && (
                <code className="mt-1.5 overflow-x-auto whitespace-pre rounded-md bg-surface p-2 text-xs">
                  {preview}
                </code>
              )}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
