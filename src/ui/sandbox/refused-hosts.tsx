import { useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { SettingsSection } from '../settings/settings-section';
import { HostRequestRow } from './host-request-row';

export function RefusedHosts() {
  const t = useTranslations('sandbox.requests');
  const requests = useRuntime(({ project }) => project.sandbox.hostRequests);
  const refused = requests.filter(({ status }) => status !== 'asking');
  if (refused.length === 0) return null;
  return (
    <SettingsSection title={t('refused')} hint={t('refusedHint')}>
      {refused.map((request) => (
        <HostRequestRow key={request.destination} request={request} />
      ))}
    </SettingsSection>
  );
}
