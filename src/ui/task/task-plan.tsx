import { useTranslations } from 'use-intl';
import CommentablePlan from '../comments/commentable-plan';
import { Section } from '../kit/section';
import { TimeAgo } from '../kit/time-ago';

interface TaskPlanProps {
  taskId: string;
  title: string;
  content: string;
  by: string;
  at: string;
}

/** The plan that an agent saved for the task. */
export default function TaskPlan({ taskId, title, content, by, at }: TaskPlanProps) {
  const t = useTranslations('taskPlan');
  const saved = <span>{t.rich('saved', { by, time: () => <TimeAgo at={at} /> })}</span>;
  return (
    <Section title={t('title')} aside={saved}>
      {title && <h3 className="wrap-anywhere mb-2 font-medium">{title}</h3>}
      <CommentablePlan taskId={taskId} plan={content} source="saved" />
    </Section>
  );
}
