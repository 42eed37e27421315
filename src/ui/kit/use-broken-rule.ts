// The rules on a control itself, such as `required` and `max`. A browser would tell of them in a passing bubble, and in its
// own language.
import { type FormEvent, useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';

function useRuleText() {
  const t = useTranslations('common.rule');
  return ({ validity, validationMessage, type, min, max, minLength, step }: HTMLInputElement) => {
    if (validity.customError) return validationMessage;
    if (type === 'datetime-local') return t('time');
    if (validity.badInput) return t('number');
    if (validity.valueMissing) return t('required');
    if (validity.typeMismatch) return t(type === 'email' ? 'email' : 'url');
    if (validity.tooShort) return t('minLength', { minLength });
    if (validity.rangeUnderflow) return t('min', { min: Number(min) });
    if (validity.rangeOverflow) return t('max', { max: Number(max) });
    if (validity.stepMismatch) return t('step', { step: Number(step || 1) });
    return validationMessage;
  };
}

/** Why the browser refused to submit a control, until it is edited. `handlers` go on an element around it. */
export function useBrokenRule() {
  const ruleText = useRuleText();
  const [broken, setBroken] = useState<{ control: HTMLInputElement; text: string } | null>(null);
  // A form can also fill in a control itself, which raises no event.
  useEffect(() => {
    if (broken?.control.validity.valid) setBroken(null);
  });

  function onInvalid(event: FormEvent) {
    event.preventDefault();
    const control = event.target as HTMLInputElement;
    setBroken({ control, text: ruleText(control) });
    if (control === control.form?.querySelector(':invalid:not(fieldset)')) control.focus();
  }
  return { text: broken?.text, handlers: { onInvalid, onChange: () => setBroken(null) } };
}
