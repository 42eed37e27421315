import { useTranslations } from 'use-intl';
import type { ScheduledTask } from '@/domain/run';
import type { Task } from '@/domain/task';
import { FoldedText } from '../kit/folded-text';
import { Section } from '../kit/section';
import { useHasRole } from '../shell/me';
import { ScheduleBadge } from './badges';
import { Facts } from './facts';
import { ScheduleActions } from './schedule-actions';
import { ScheduleLinks } from './schedule-links';
import { useAgentName } from './use-agent-name';
import { useDuration } from './use-duration';
import { useScheduleWords } from './use-schedule-words';
import { useSlotTime } from './use-slot-time';

export function ScheduleDetails({ task, scheduled }: { task: Task; scheduled: ScheduledTask }) {
  const t = useTranslations('schedule');
  const words = useScheduleWords();
  const slotTime = useSlotTime();
  const duration = useDuration();
  const agentName = useAgentName();
  const isMember = useHasRole('member');
  const mayAct = isMember && !task.archived;
  const { status, nextRunAt, expiresAt, coordinator } = scheduled;
  const budgets = [
    t('budgets', { run: duration(scheduled.maxRunSeconds), turns: scheduled.maxNodeTurns }),
    coordinator && t('agentBudgets', { steps: scheduled.maxSteps, wait: duration(scheduled.inputWaitSeconds) }),
  ];
  const workspace = (
    <>
      <code className="text-xs">{scheduled.workspace}</code>
      {scheduled.inPlace && <p className="text-muted text-xs">{t('inPlace')}</p>}
    </>
  );
  return (
    <Section title={t('title')} aside={<ScheduleBadge status={status} />}>
      <Facts
        facts={[
          [t('fact.when'), words(scheduled.schedule)],
          [t('fact.next'), nextRunAt && slotTime(nextRunAt)],
          [t('fact.expires'), expiresAt && slotTime(expiresAt)],
          [t('goal'), <FoldedText key="goal" text={scheduled.prompt} maxLines={4} />],
          [t('fact.workspace'), workspace],
          [t('fact.coordinator'), coordinator ? agentName(coordinator) : t('builtIn')],
          [t('fact.onWarning'), !coordinator && t(`onWarning.${scheduled.onWarning ?? 'accept'}`)],
          [t('fact.checks'), scheduled.checks.map(({ name }) => name).join(', ')],
          [t('fact.budgets'), budgets.filter(Boolean).join(', ')],
        ]}
      />
      {isMember && <ScheduleLinks id={task.id} mayEdit={mayAct && status !== 'cancelled'} />}
      {mayAct && (status === 'active' || status === 'paused') && <ScheduleActions id={task.id} status={status} />}
    </Section>
  );
}
