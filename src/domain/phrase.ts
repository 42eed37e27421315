/** A time is kept apart from text, so that a browser can show it in its reader's time zone. */
export type PhraseValue = string | number | { time: string } | Phrase;

/**
 * Words that the server writes for a person, in a form that a browser can translate. As in gettext, the key is the
 * English text, with `{0}`, `{1}` and so on where its values go.
 */
export interface Phrase {
  key: string;
  values: PhraseValue[];
}

/** Tags a template as a phrase. Each needs its line in `ui/copy/phrases/`, and so does a phrase inside another. */
export function phrase(parts: TemplateStringsArray, ...values: (PhraseValue | Date)[]): Phrase {
  return {
    key: parts.reduce((key, part, index) => `${key}{${index - 1}}${part}`),
    values: values.map((value) => (value instanceof Date ? { time: value.toISOString() } : value)),
  };
}

/** A text of a table that the catalogues already have, such as `faultText`. */
export const tablePhrase = (text: string, ...values: PhraseValue[]): Phrase => ({ key: text, values });

/** Text that is not ours to translate, such as what git printed. */
export const asWritten = (text: string): Phrase => ({ key: '{0}', values: [text] });

/** Several phrases as one. Absent and empty ones are left out. */
export function joinPhrases(all: (PhraseValue | false | null | undefined)[], separator = ' '): Phrase {
  const values = all.filter((value): value is PhraseValue => Boolean(value));
  return { key: values.map((_, index) => `{${index}}`).join(separator), values };
}

/** The same phrase with each text among its values changed, at any depth, so that it can still be translated. */
export function mapTexts({ key, values }: Phrase, change: (text: string) => string): Phrase {
  return {
    key,
    values: values.map((value) => {
      if (typeof value === 'string') return change(value);
      return typeof value === 'object' && 'key' in value ? mapTexts(value, change) : value;
    }),
  };
}

export interface Reader {
  translate(key: string): string;
  formatTime(time: string): string;
}

export function renderPhrase({ key, values }: Phrase, reader: Reader): string {
  return reader.translate(key).replace(/\{(\d+)\}/g, (placeholder, index) => {
    const value = values[Number(index)] ?? placeholder;
    if (typeof value !== 'object') return String(value);
    return 'time' in value ? reader.formatTime(value.time) : renderPhrase(value, reader);
  });
}

/** For the CLI, agents, logs and the API's `message`. Times stay in ISO 8601. */
export const inEnglish = (words: Phrase) =>
  renderPhrase(words, { translate: (key) => key, formatTime: (time) => time });
