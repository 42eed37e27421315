import type { AbstractIntlMessages } from 'use-intl';
import { create } from 'zustand';
import { isLanguage, type Language, languages, preferredLanguage } from '../copy/languages';
import { setPhraseSource } from '../kit/phrases';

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

/** The parts of a catalogue that are loaded only where they are used. */
export type CataloguePart = 'loadExtras' | 'loadScreens' | 'loadReceipt' | 'loadNotices';

const neededParts = new Set<CataloguePart>();

async function show(choice: LanguageChoice) {
  const code = choice === 'browser' ? preferredLanguage(navigator.languages) : choice;
  const { tag, load } = languages[code];
  const [base] = await Promise.all([load(), ...[...neededParts].map((part) => languages[code][part]())]);
  const messages = { ...base };
  // Again, one by one, so that a part which is asked for meanwhile is not dropped.
  for (const part of neededParts) Object.assign(messages, await languages[code][part]());
  useLanguage.setState({ choice, code, tag, messages }, true);
  document.documentElement.lang = tag;
  setPhraseSource(languages[code].loadPhrases);
}

/** Adds parts of the catalogue, to this language and to any that is chosen later. */
export function addMessages(...parts: CataloguePart[]) {
  for (const part of parts) neededParts.add(part);
  return show(useLanguage.getState()?.choice ?? 'browser');
}

export function showStoredLanguage() {
  const stored = localStorage.getItem(STORAGE_KEY);
  return show(isLanguage(stored) ? stored : 'browser');
}

export async function chooseLanguage(choice: LanguageChoice) {
  await show(choice);
  localStorage.setItem(STORAGE_KEY, choice);
}
