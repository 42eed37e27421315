import { useQuery } from '@tanstack/react-query';
import { useTranslations } from 'use-intl';
import type { Forge } from '@/domain/forge';
import { webhookEvents } from '@/domain/forge-setup';
import { api } from '@/store/api';
import { Button } from '../kit/button';
import { Copyable } from '../kit/copyable';
import { QueryFallback } from '../kit/feedback';
import { reveal } from '../kit/reveal';

export function WebhookDetails({ forge, onClose }: { forge: Forge; onClose(): void }) {
  const t = useTranslations('forges');
  const query = useQuery({
    queryKey: ['forgeWebhook', forge.id],
    queryFn: () => api.forges.webhook.query({ forgeId: forge.id }),
    gcTime: 0,
  });
  if (!query.data) return <QueryFallback query={query} />;
  const { url, secret, isPublic } = query.data;
  // Without a public address, the one by which this browser came is the best guess.
  const address = isPublic ? url : location.origin + new URL(url).pathname;
  return (
    <section ref={reveal} aria-label={t('webhook')} className="flex flex-col gap-3 rounded-lg bg-accent-wash p-3">
      <div>
        <h4 className="font-medium">{t('webhook')}</h4>
        <p className="text-muted text-xs">{t('webhookHint')}</p>
      </div>
      <Copyable label={t('webhookAddress')} text={address} />
      <Copyable label={t('webhookSecret')} text={secret} />
      <p className="text-muted text-xs">{t('webhookEvents', { events: webhookEvents[forge.kind].join(', ') })}</p>
      {!isPublic && <p className="text-muted text-xs">{t('webhookNotPublic')}</p>}
      <Button onClick={onClose} className="md:self-end">
        {t('done')}
      </Button>
    </section>
  );
}
