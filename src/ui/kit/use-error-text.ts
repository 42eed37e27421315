import { useFormatter, useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { type Phrase, renderPhrase } from '@/domain/phrase';
import { loadPhrases, translatePhrase, usePhrases } from './phrases';
import { toast } from './toast';

/** The server's words in the reader's language, with times in the reader's time zone. */
export function usePhraseText() {
  // Renders again when the translations arrive.
  usePhrases();
  const format = useFormatter();
  return (words: Phrase) =>
    renderPhrase(words, {
      translate: translatePhrase,
      formatTime: (time) => format.dateTime(new Date(time), { dateStyle: 'medium', timeStyle: 'short' }),
    });
}

/** As "must not be empty" does, where the API's message has the field's path before it. */
const lacksSubject = ({ key }: Phrase) => /^(must|is|has|contains|cannot|needs) /.test(key);

/** A field's problem as a sentence: beside that field, or apart from it. */
export function useProblemText() {
  const t = useTranslations('common');
  const phraseText = usePhraseText();
  return (problem: Phrase, place: 'besideField' | 'apartFromField') => {
    const text = phraseText(problem).replace(/[.。]$/, '');
    if (lacksSubject(problem)) return t(place, { problem: text });
    // What begins with a value, such as a path, keeps its letter case.
    const begun = problem.key.startsWith('{') ? text : text.charAt(0).toUpperCase() + text.slice(1);
    return t('sentence', { text: begun });
  };
}

export function useErrorText() {
  const t = useTranslations('common');
  const phraseText = usePhraseText();
  const problemText = useProblemText();
  return (error: unknown) => {
    const refusal = serverErrorIn(error);
    if (!refusal) return t('unreachable');
    if (refusal.fields.length === 0) return phraseText(refusal.phrase);
    return [...new Set(refusal.fields.map((problem) => problemText(problem, 'apartFromField')))].join('\n');
  };
}

/** A toast is written once, so it waits for the translations. With a `title`, the error is its description. */
export function useErrorToast() {
  const errorText = useErrorText();
  return async (error: unknown, { title, id }: { title?: string; id?: string } = {}) => {
    if (serverErrorIn(error)) await loadPhrases();
    const text = errorText(error);
    toast.error(title ?? text, { id, description: title && text });
  };
}
