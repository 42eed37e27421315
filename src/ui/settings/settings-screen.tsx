'use client';

import { LogOut, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTranslations } from 'use-intl';
import { callRoute } from '@/store/api';
import { forgetDrafts } from '@/store/drafts';
import { forgetOutbox } from '@/store/outbox';
import { useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { Select } from '../kit/field';
import { ScreenHeader } from '../kit/screen-header';
import { useAction } from '../kit/use-action';
import { McpSettings } from '../runs/mcp/mcp-settings';
import { chooseLanguage, type LanguageChoice, languageChoices, useLanguage } from '../shell/language';
import { useHasRole, useMe } from '../shell/me';
import { applyTheme, type Theme, themes } from '../shell/theme';
import { useLanguageName } from '../shell/use-language-name';
import { useTheme } from '../shell/use-theme';
import { LogSettings } from '../usage/log-settings';
import { AgentDialog } from './agent-dialog';
import { AgentRow } from './agent-row';
import { CiTokens } from './ci-tokens';
import { CompletionSettings } from './completion-settings';
import { RepositoryRow } from './repository-row';
import { SettingsSection } from './settings-section';

async function leave() {
  await callRoute('/auth/sign-out', {});
  forgetDrafts();
  forgetOutbox();
  location.replace('/sign-in');
}

export function SettingsScreen() {
  const t = useTranslations('settings');
  const agents = useRuntime((state) => state.project.agents);
  const repositories = useRuntime((state) => state.project.repositories);
  const me = useMe().data;
  const isOwner = useHasRole('owner');
  const [isAdding, setIsAdding] = useState(false);
  const signOut = useAction(leave);
  const shownTheme = useTheme();
  const language = useLanguage((current) => current?.choice);
  const languageName = useLanguageName();
  const choose = useAction(chooseLanguage);
  const add = isOwner && (
    <Button icon={Plus} onClick={() => setIsAdding(true)}>
      {t('addAgent')}
    </Button>
  );
  return (
    <>
      <ScreenHeader title={t('title')} />
      <div className="flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-3xl flex-col gap-8 p-4 md:p-8">
          <SettingsSection title={t('agents')} hint={t('agentsHint')} action={add}>
            {agents.map((agent) => (
              <AgentRow key={agent.id} agent={agent} />
            ))}
          </SettingsSection>
          {repositories.length > 0 && (
            <SettingsSection title={t('repositories')} hint={t('repositoriesHint')}>
              {repositories.map((repository) => (
                <RepositoryRow key={repository.id} repository={repository} />
              ))}
            </SettingsSection>
          )}
          <SettingsSection title={t('completion')} hint={t('completionHint')}>
            <CompletionSettings />
          </SettingsSection>
          <McpSettings />
          <LogSettings />
          {isOwner && <CiTokens />}
          <SettingsSection title={t('device')} hint={t('deviceHint')}>
            <Row label={t('theme')}>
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
            </Row>
            <Row label={t('language')}>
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
            </Row>
            <Row label={me ? t('signedInAs', { name: me.name, role: me.role }) : ''}>
              <Button icon={LogOut} busy={signOut.busy} onClick={() => signOut.run()}>
                {t('signOut')}
              </Button>
            </Row>
          </SettingsSection>
        </div>
      </div>
      {isAdding && <AgentDialog onClose={() => setIsAdding(false)} />}
    </>
  );
}

function Row({ label, children }: { label: string; children: ReactNode }) {
  return (
    <li className="flex items-center justify-between gap-4 px-4 py-3">
      <span className="wrap-anywhere">{label}</span>
      {children}
    </li>
  );
}
