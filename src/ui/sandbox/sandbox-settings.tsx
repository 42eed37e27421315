'use client';

import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { AgentAccounts } from '../agent-accounts/agent-accounts';
import { SettingsSection } from '../settings/settings-section';
import { EntryList } from './entry-list';
import { NetworkPolicyRow } from './network-policy';
import { RefusedHosts } from './refused-hosts';
import { SwitchSection } from './switch-section';

export function SandboxSettings() {
  const t = useTranslations('sandbox');
  const { allowedHosts, mounts } = useRuntime(({ project }) => project.sandbox.settings);
  return (
    <>
      <SwitchSection />
      <AgentAccounts />
      <SettingsSection title={t('network.title')} hint={t('network.hint')}>
        <NetworkPolicyRow />
      </SettingsSection>
      <RefusedHosts />
      <EntryList
        kind="hosts"
        entries={allowedHosts}
        placeholder="example.com"
        onAdd={(host) => api.sandbox.allow.mutate({ host })}
        onRemove={(host) => api.sandbox.disallow.mutate({ host })}
      />
      <EntryList
        kind="mounts"
        entries={mounts}
        placeholder="/opt/toolchain"
        onAdd={(path) => api.sandbox.mount.mutate({ path })}
        onRemove={(path) => api.sandbox.unmount.mutate({ path })}
      />
    </>
  );
}
