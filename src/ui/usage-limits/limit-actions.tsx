import { ChevronDown, Clock } from 'lucide-react';
import { useState } from 'react';
import { useFormatter, useTranslations } from 'use-intl';
import type { SessionSummary } from '@/domain/task';
import type { LimitWait } from '@/domain/usage-limit';
import { api, keyed } from '@/store/api';
import { Button } from '../kit/button';
import { Menu } from '../kit/menu';
import { useAction } from '../kit/use-action';
import { SwitchAgentDialog } from './switch-agent-dialog';
import { useHasReset } from './use-limit-title';

export interface WaitingChat {
  taskId: string;
  session: SessionSummary;
  wait: LimitWait;
}

const DELAYS_IN_MINUTES = [15, 60, 5 * 60, 24 * 60];

export function LimitActions({ taskId, session, wait }: WaitingChat) {
  const t = useTranslations('usageLimit');
  const address = { taskId, sessionId: session.id };
  const [isSwitching, setIsSwitching] = useState(false);
  const later = useAction((inMinutes?: number) =>
    api.usageLimits.continueLater.mutate(keyed({ ...address, inMinutes })),
  );
  const now = useAction(() => api.usageLimits.tryNow.mutate(keyed(address)));
  const cancel = useAction(() => api.usageLimits.cancelContinue.mutate(keyed(address)));
  const hasReset = useHasReset(wait);
  const isOffered = wait.status === 'offered';
  return (
    <div className="flex grow flex-wrap gap-2 max-md:*:grow max-md:*:px-1.5">
      {isOffered && !hasReset && wait.resetsAt && (
        <Button variant="primary" busy={later.busy} onClick={() => later.run()}>
          {t('continueThen')}
        </Button>
      )}
      {isOffered && !wait.resetsAt && <DelayMenu busy={later.busy} onChoose={later.run} />}
      <Button variant={hasReset ? 'primary' : 'secondary'} busy={now.busy} onClick={() => now.run()}>
        {t(hasReset ? 'continue' : 'tryNow')}
      </Button>
      <Button onClick={() => setIsSwitching(true)}>{t('switch')}</Button>
      {!isOffered && (
        <Button aria-label={t('cancelLabel')} busy={cancel.busy} onClick={() => cancel.run()}>
          {t('cancel')}
        </Button>
      )}
      {isSwitching && <SwitchAgentDialog taskId={taskId} session={session} onClose={() => setIsSwitching(false)} />}
    </div>
  );
}

function DelayMenu({ busy, onChoose }: { busy: boolean; onChoose(minutes: number): void }) {
  const t = useTranslations('usageLimit');
  const format = useFormatter();
  const items = DELAYS_IN_MINUTES.map((minutes) => ({
    label: format.relativeTime(minutes * 60_000, { now: 0, unit: minutes < 60 ? 'minute' : 'hour' }),
    icon: Clock,
    onSelect: () => onChoose(minutes),
  }));
  const trigger = (
    <Button variant="primary" busy={busy}>
      {t('continueLater')}
      <ChevronDown />
    </Button>
  );
  return <Menu trigger={trigger} groups={[{ items }]} />;
}
