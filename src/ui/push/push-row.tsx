import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocale, useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { AppError, messageOf } from '@/domain/error';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { SettingsRow } from '../settings/settings-section';
import { canPush, turnPushOff, turnPushOn } from './subscription';

export function PushRow() {
  const t = useTranslations('push');
  if (canPush()) return <PushSwitch />;
  return <SettingsRow label={t('title')} hint={t(isSecureContext ? 'unsupported' : 'needsHttps')} />;
}

function PushSwitch() {
  const t = useTranslations('push');
  const locale = useLocale();
  const status = useQuery({ queryKey: ['push'], queryFn: () => api.push.status.query() });
  const [permission, setPermission] = useState(Notification.permission);
  const isOn = Boolean(status.data?.endpoint) && permission === 'granted';
  const turnOn = useAction(async () => {
    // Ask before anything else is awaited: Safari allows this prompt only in direct response to a tap.
    const answer = await Notification.requestPermission();
    setPermission(answer);
    if (answer !== 'granted') return;
    await turnPushOn((await api.push.status.query()).publicKey, locale).catch((error) => {
      throw serverErrorIn(error) ?? new AppError('unavailable', t('refused', { cause: messageOf(error) }));
    });
    await status.refetch();
  });
  const turnOff = useAction(() => turnPushOff().then(() => status.refetch()));
  const test = useAction(() => api.push.test.mutate().then(() => toast.success(t('testSent'))));
  return (
    <SettingsRow label={t('title')} hint={t(permission === 'denied' ? 'blocked' : 'hint')}>
      {isOn && (
        <Button busy={test.busy} onClick={() => test.run()}>
          {t('test')}
        </Button>
      )}
      <Button
        variant={isOn ? 'secondary' : 'primary'}
        busy={turnOn.busy || turnOff.busy || status.isLoading}
        onClick={() => (isOn ? turnOff : turnOn).run()}
      >
        {t(isOn ? 'turnOff' : 'turnOn')}
      </Button>
    </SettingsRow>
  );
}
