import { useTranslations } from 'use-intl';
import Markdown from '../chat/markdown';
import { Section } from '../kit/section';
import { TimeAgo } from '../kit/time-ago';

interface TaskPlanProps {
  title: string;
  content: string;
  by: string;
  at: string;
}

/** The plan that an agent saved for the task. */
export default function TaskPlan({ title, content, by, at }: TaskPlanProps) {
  const t = useTranslations('taskPlan');
  const saved = <span>{t.rich('saved', { by, time: () => <TimeAgo at={at} /> })}</span>;
  return (
    <Section title={t('title')} aside={saved}>
      {title && <h3 className="wrap-anywhere mb-2 font-medium">{title}</h3>}
      <Markdown text={content} />
    </Section>
  );
}
