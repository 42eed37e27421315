import clsx from 'clsx';
import { ShieldOff } from 'lucide-react';
import { useFormatter, useTranslations } from 'use-intl';
import { useRuntime } from '@/store/runtime-store';
import { Banner } from '../../kit/banner';
import { buttonClass } from '../../kit/button';
import { Link } from '../../kit/link';
import type { FilledDraft } from './schedule-draft';

export function UnattendedWarning({ draft: { nodes, coordinator } }: { draft: FilledDraft }) {
  const t = useTranslations('scheduleForm');
  const format = useFormatter();
  const chosen = [coordinator, ...nodes.map(({ executorId }) => executorId)];
  const names = useRuntime((state) => state.project.agents)
    .filter(({ id, allowsUnattended }) => !allowsUnattended && chosen.includes(id))
    .map(({ name }) => name);
  if (names.length === 0) return null;
  return (
    <Banner
      look={{ icon: ShieldOff, tone: 'warn' }}
      title={t('unattendedTitle')}
      hint={t('unattendedHint', { names: format.list(names) })}
    >
      <Link href="/settings" className={clsx(buttonClass('secondary'), 'px-3')}>
        {t('toSettings')}
      </Link>
    </Banner>
  );
}
