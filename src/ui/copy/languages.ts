import type { en } from './en';
import type { en as extras } from './extras/en';
import type { en as notices } from './notices/en';
import type { en as receipt } from './receipt/en';
import type { en as screens } from './screens/en';

declare module 'use-intl' {
  interface AppConfig {
    Messages: typeof en & typeof extras & typeof screens & typeof receipt & typeof notices;
  }
}

/** Each is named in itself, so that it can be found by someone who cannot read the current one. */
export const languages = {
  en: {
    name: 'English',
    tag: 'en',
    load: async () => (await import('./en')).en,
    loadExtras: async () => (await import('./extras/en')).en,
    loadScreens: async () => (await import('./screens/en')).en,
    loadReceipt: async () => (await import('./receipt/en')).en,
    loadNotices: async () => (await import('./notices/en')).en,
    loadPhrases: async (): Promise<Record<string, string>> => ({}),
  },
  zh: {
    name: '简体中文',
    tag: 'zh-CN',
    load: async () => (await import('./zh')).zh,
    loadExtras: async () => (await import('./extras/zh')).zh,
    loadScreens: async () => (await import('./screens/zh')).zh,
    loadReceipt: async () => (await import('./receipt/zh')).zh,
    loadNotices: async () => (await import('./notices/zh')).zh,
    loadPhrases: async () => (await import('./phrases/zh')).zh,
  },
};

export type Language = keyof typeof languages;

export const isLanguage = (code: string | null | undefined): code is Language => Object.hasOwn(languages, code ?? '');

/** The first of a browser's preferences that has a catalogue, whatever its region. */
export const preferredLanguage = (tags: readonly string[]) =>
  tags.map((tag) => tag.split('-')[0]).find(isLanguage) ?? 'en';
