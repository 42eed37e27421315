import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { useRuntime } from '@/store/runtime-store';
import { SettingsSection } from '../settings/settings-section';
import { HostRequestRow } from './host-request-row';

/** The part of Needs you for the hosts that sandboxes ask for. */
export function AskedHosts() {
  const t = useTranslations('sandbox.requests');
  const requests = useRuntime(({ project }) => project.sandbox.hostRequests);
  // Oldest first, so that a new one does not move another under a finger that is about to allow it.
  const asked = requests.filter(({ status }) => status === 'asking').reverse();
  if (asked.length === 0) return null;
  return (
    <SettingsSection title={t('asked')} hint={t('askedHint', { minutes: limits.hostAnswerMinutes })}>
      {asked.map((request) => (
        <HostRequestRow key={request.destination} request={request} />
      ))}
    </SettingsSection>
  );
}
