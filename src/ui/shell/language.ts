import type { AbstractIntlMessages } from 'use-intl';
import { create } from 'zustand';
import { isLanguage, type Language, languages, preferredLanguage } from '../copy/languages';

export type LanguageChoice = Language | 'browser';

export const languageChoices = ['browser', ...Object.keys(languages)] as LanguageChoice[];

const STORAGE_KEY = 'taskproof.language';

/** Null until the catalogue has arrived. */
export const useLanguage = create<{
  choice: LanguageChoice;
  code: Language;
  tag: string;
  messages: AbstractIntlMessages;
} | null>(() => null);

async function show(choice: LanguageChoice) {
  const code = choice === 'browser' ? preferredLanguage(navigator.languages) : choice;
  const { tag, load } = languages[code];
  useLanguage.setState({ choice, code, tag, messages: await load() }, true);
  document.documentElement.lang = tag;
}

export function showStoredLanguage() {
  const stored = localStorage.getItem(STORAGE_KEY);
  return show(isLanguage(stored) ? stored : 'browser');
}

export async function chooseLanguage(choice: LanguageChoice) {
  await show(choice);
  localStorage.setItem(STORAGE_KEY, choice);
}
