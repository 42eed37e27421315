import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { useRuntime } from '@/store/runtime-store';
import { InboxSection } from '../needs-you/inbox-section';
import { HostRequestRow } from './host-request-row';

/** The part of Needs you for the hosts that sandboxes ask for. */
export function AskedHosts() {
  const t = useTranslations('sandbox.requests');
  const requests = useRuntime(({ project }) => project.sandbox.hostRequests);
  // Oldest first, so that a new one does not move another under a finger that is about to allow it.
  const asked = requests.filter(({ status }) => status === 'asking').reverse();
  if (asked.length === 0) return null;
  return (
    <InboxSection title={t('asked')} count={asked.length}>
      <p className="px-4 py-2.5 text-muted text-xs">{t('askedHint', { minutes: limits.hostAnswerMinutes })}</p>
      <ul className="divide-y">
        {asked.map((request) => (
          <HostRequestRow key={request.destination} request={request} />
        ))}
      </ul>
    </InboxSection>
  );
}
