import { useFormatter, useNow, useTranslations } from 'use-intl';
import type { Attempt } from '@/domain/control';

export function ApprovalLine({ attempt: { approval, approvalState } }: { attempt: Attempt }) {
  const t = useTranslations('contracts.approval');
  const format = useFormatter();
  const now = useNow({ updateInterval: 60_000 });
  if (!approval || approval.status === 'withdrawn') return null;
  const status = approvalState === 'needed' ? 'expired' : approval.status;
  const when = format.relativeTime(new Date(approval.expiresAt), now);
  return (
    <p className="wrap-anywhere text-muted text-xs">
      {t(status, { name: approval.decidedBy ?? approval.requestedBy, when })} {approval.note}
    </p>
  );
}
