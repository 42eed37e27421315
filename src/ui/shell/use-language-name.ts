import { useTranslations } from 'use-intl';
import { languages } from '../copy/languages';
import type { LanguageChoice } from './language';

export function useLanguageName() {
  const t = useTranslations('settings');
  return (choice: LanguageChoice) => (choice === 'browser' ? t('browserLanguage') : languages[choice].name);
}
