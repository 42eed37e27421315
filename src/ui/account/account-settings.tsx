'use client';

import { useTranslations } from 'use-intl';
import { Select } from '../kit/select';
import { useAction } from '../kit/use-action';
import { PushRow } from '../push/push-row';
import { SettingsRow, SettingsSection } from '../settings/settings-section';
import { chooseLanguage, type LanguageChoice, languageChoices, useLanguage } from '../shell/language';
import { applyTheme, type Theme, themes } from '../shell/theme';
import { useLanguageName } from '../shell/use-language-name';
import { useTheme } from '../shell/use-theme';
import { DevicesSection } from './devices-section';
import { ProfileSection } from './profile-section';

export function AccountSettings() {
  return (
    <>
      <ThisDevice />
      <DevicesSection />
      <ProfileSection />
    </>
  );
}

function ThisDevice() {
  const t = useTranslations('settings');
  const shownTheme = useTheme();
  const language = useLanguage((current) => current?.choice);
  const languageName = useLanguageName();
  const choose = useAction(chooseLanguage);
  return (
    <SettingsSection title={t('device')} hint={t('deviceHint')}>
      <PushRow />
      <SettingsRow label={t('theme')}>
        <Select
          aria-label={t('theme')}
          value={shownTheme}
          onChange={(event) => applyTheme(event.target.value as Theme)}
        >
          {themes.map((theme) => (
            <option key={theme} value={theme}>
              {t(`themes.${theme}`)}
            </option>
          ))}
        </Select>
      </SettingsRow>
      <SettingsRow label={t('language')}>
        <Select
          aria-label={t('language')}
          value={choose.args?.[0] ?? language}
          onChange={(event) => choose.run(event.target.value as LanguageChoice)}
        >
          {languageChoices.map((choice) => (
            <option key={choice} value={choice}>
              {languageName(choice)}
            </option>
          ))}
        </Select>
      </SettingsRow>
    </SettingsSection>
  );
}
