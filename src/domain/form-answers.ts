import type { FormBody, FormField, FormValue, FormValues, StoredValues, TextFormat } from './agent-form';

const formats: Record<TextFormat, { name: string; matches(text: string): boolean }> = {
  email: { name: 'an email address', matches: (text) => /^[^\s@]+@[^\s@]+$/.test(text) },
  uri: { name: 'a URL', matches: (text) => URL.canParse(text) },
  date: { name: 'a date, such as 2030-01-31', matches: isDate },
  'date-time': {
    name: 'a date and time, such as 2030-01-31T09:00:00Z',
    matches: (text) =>
      isDate(text.slice(0, 10)) &&
      /^T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text.slice(10)) &&
      !Number.isNaN(Date.parse(text)),
  },
};

function isDate(text: string) {
  return /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;
}

/** A field's id is the agent's, and may be the name of something that every object has. */
export const valueIn = <Value>(values: Record<string, Value>, { id }: FormField) =>
  Object.hasOwn(values, id) ? values[id] : undefined;

function outOfRange(amount: number, { min, max }: { min?: number; max?: number }, unit = '') {
  if (min !== undefined && amount < min) return `must be at least ${min}${unit}`;
  return max !== undefined && amount > max ? `must be at most ${max}${unit}` : null;
}

/** It never repeats the value, which may be secret. */
function problemWith(field: FormField, value: FormValue) {
  switch (field.type) {
    case 'text': {
      if (typeof value !== 'string') return 'must be text';
      const format = field.format && formats[field.format];
      if (format && !format.matches(value)) return `must be ${format.name}`;
      return outOfRange([...value].length, field, ' characters');
    }
    case 'number':
      return typeof value === 'number' && Number.isFinite(value) ? outOfRange(value, field) : 'must be a number';
    case 'integer':
      return typeof value === 'number' && Number.isInteger(value) ? outOfRange(value, field) : 'must be a whole number';
    case 'boolean':
      return typeof value === 'boolean' ? null : 'must be true or false';
    case 'one':
    case 'many': {
      const offered = field.choices.map((choice) => choice.value);
      const isOffered = (picked: unknown) => offered.some((choice) => choice === picked);
      if (field.type === 'one') return isOffered(value) ? null : `must be one of: ${offered.join(', ')}`;
      if (!Array.isArray(value) || !value.every(isOffered) || new Set(value).size < value.length) {
        return `must be some of these, each once: ${offered.join(', ')}`;
      }
      return outOfRange(value.length, field, ' choices');
    }
    case 'unknown':
      return 'is of a type that Taskproof cannot fill in';
  }
}

/** What keeps these values from being an answer to the form, one sentence for each field. */
export function problemsWith(fields: FormField[], values: FormValues) {
  const strays = Object.keys(values).filter((key) => !fields.some(({ id }) => id === key));
  const inFields = fields.flatMap((field) => {
    const value = valueIn(values, field);
    const isMissing = field.required && (value === undefined || value === '');
    const problem = isMissing ? 'needs an answer' : value !== undefined && problemWith(field, value);
    return problem ? `"${field.label || field.id}" ${problem}.` : [];
  });
  return [...strays.map((key) => `The form has no field "${key}".`), ...inFields];
}

export function withoutSecrets(fields: FormField[], values: FormValues): StoredValues {
  const isSecret = (key: string) => fields.some(({ id, secret }) => id === key && secret);
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, isSecret(key) ? null : value]));
}

/** A value as it was offered: choices by their labels. */
export function showValue(field: FormField, value: FormValue) {
  const choices = 'choices' in field ? field.choices : [];
  const labelOf = (picked: unknown) => choices.find((choice) => choice.value === picked)?.label ?? String(picked);
  return [value].flat().map(labelOf).join(', ');
}

/** A form as text alone. An open one names its fields and choices as `taskproof chat fill` takes them. */
export function describeForm(message: string, { fields, answer }: FormBody) {
  const lines = fields.map((field) => {
    const question = [field.label, field.description].filter(Boolean).join(': ');
    if (answer.status !== 'answered') {
      const takes = 'choices' in field ? field.choices.map(({ value }) => value).join(' | ') : field.type;
      return `- ${field.id} (${takes}) ${question}`.trim();
    }
    const value = valueIn(answer.values, field);
    if (value === undefined) return null;
    return `- ${question || field.id}: ${value === null ? '[secret]' : showValue(field, value)}`;
  });
  const verdict = 'by' in answer ? `${answer.status} by ${answer.by}` : answer.status;
  return [`${message} (${verdict})`, ...lines.filter((line) => line !== null)].join('\n');
}
