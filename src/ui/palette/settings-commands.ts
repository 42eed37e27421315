import { Folder, Languages, Settings, SunMoon } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { switchProject } from '@/store/open-project';
import { useAction } from '../kit/use-action';
import { settingsTabs } from '../shell/destinations';
import { chooseLanguage, languageChoices, useLanguage } from '../shell/language';
import { useMe } from '../shell/me';
import { applyTheme, themes } from '../shell/theme';
import { useGo } from '../shell/use-go';
import { useLanguageName } from '../shell/use-language-name';
import { useTheme } from '../shell/use-theme';
import type { Command } from './commands';

export function usePreferences(): Command[] {
  const t = useTranslations();
  const theme = useTheme();
  const language = useLanguage((current) => current?.choice);
  const languageName = useLanguageName();
  const choose = useAction(chooseLanguage);
  return [
    ...themes.map((name) => ({
      id: `theme ${name}`,
      label: t('palette.theme', { name: t(`settings.themes.${name}`) }),
      icon: SunMoon,
      isCurrent: name === theme,
      run: () => applyTheme(name),
    })),
    ...languageChoices.map((choice) => ({
      id: `language ${choice}`,
      label: t('palette.language', { name: languageName(choice) }),
      icon: Languages,
      isCurrent: choice === language,
      run: () => choose.run(choice),
    })),
  ];
}

export function useSettingsAndProjects(): Command[] {
  const t = useTranslations();
  const go = useGo();
  const me = useMe().data;
  return [
    ...settingsTabs.map(({ href, name }) => ({
      id: href,
      label: t('palette.settingsTab', { name: t(`settings.tabs.${name}`) }),
      icon: Settings,
      run: () => go(href),
    })),
    ...(me?.projects ?? [])
      .filter(({ id }) => id !== me?.project.id)
      .map(({ id, name }) => ({
        id,
        label: t('palette.switchProject', { name }),
        icon: Folder,
        run: () => switchProject(id),
      })),
  ];
}
