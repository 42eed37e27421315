import { useQuery } from '@tanstack/react-query';
import { LogOut, QrCode } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import type { IssuedLink } from '@/domain/one-time-link';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { ConfirmButton } from '../kit/confirm-button';
import { TimeAgo } from '../kit/time-ago';
import { useAction } from '../kit/use-action';
import { ListFallback, SettingsRow, SettingsSection } from '../settings/settings-section';
import { SharedLink } from '../team/shared-link';

const PAIRING_CHECK_MS = 2000;

export function DevicesSection() {
  const t = useTranslations('devices');
  const [link, setLink] = useState<IssuedLink | null>(null);
  const devices = useQuery({
    queryKey: ['devices'],
    queryFn: () => api.account.devices.query(),
    // Devices belong to no project, so no stream tells of a new one.
    refetchInterval: link ? PAIRING_CHECK_MS : false,
  });
  const pair = useAction(async () => setLink(await api.account.pair.mutate()));
  function finishPairing() {
    setLink(null);
    void devices.refetch();
  }
  const action = (
    <Button icon={QrCode} busy={pair.busy} onClick={() => pair.run()}>
      {t('pair')}
    </Button>
  );
  return (
    <SettingsSection title={t('title')} hint={t('hint')} action={action}>
      {link && (
        <SharedLink
          link={link}
          title={t('pairTitle')}
          hint={t('pairHint', { minutes: limits.linkMinutes })}
          onDone={finishPairing}
        />
      )}
      <ListFallback query={devices} />
      {devices.data?.map(({ id, seenAt, isThis, ...device }) => {
        const name = device.name || t('unknown');
        return (
          <SettingsRow key={id} label={name} hint={isThis ? t('thisOne') : <TimeAgo at={seenAt} />}>
            {!isThis && (
              <ConfirmButton
                icon={LogOut}
                label={t('revoke', { name })}
                title={t('revokeTitle', { name })}
                description={t('revokeHint')}
                submitLabel={t('revokeAction')}
                onConfirm={() => api.account.revokeDevice.mutate({ id }).then(() => devices.refetch())}
              />
            )}
          </SettingsRow>
        );
      })}
    </SettingsSection>
  );
}
