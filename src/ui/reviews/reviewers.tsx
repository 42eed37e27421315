import { Clock, X } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isActive, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { ActionSelect } from '../kit/action-select';
import { Badge } from '../kit/badge';
import { IconButton } from '../kit/button';
import { ErrorNote } from '../kit/feedback';
import { useAction } from '../kit/use-action';
import { useMe } from '../shell/me';
import { Avatar } from '../team/avatar';
import { decisionLooks, pastDecisionLook } from './decision-looks';

/** Who has reviewed a task and who was asked to, with the way to ask someone. */
export function Reviewers({ task }: { task: Task }) {
  const t = useTranslations('reviews');
  const { requests, decisions } = task.review;
  const myId = useMe().data?.id;
  const people = useRuntime(({ project }) => project.people);
  const change = useAction(
    async (command: 'request' | 'withdraw', person: string) =>
      rememberTasks([await api.reviews[command].mutate(keyed({ taskId: task.id, person }))]),
    { inline: true },
  );
  const isAsked = (id: string) => requests.some(({ reviewerId }) => reviewerId === id);
  const asked = people.filter(({ id }) => isAsked(id));
  const given = decisions.filter(({ reviewerId }) => !isAsked(reviewerId));
  const teammates = people.filter(({ id, role }) => role !== 'viewer' && id !== myId);
  const askable = isActive(task.state) ? teammates.filter(({ id }) => !isAsked(id)) : [];
  if (asked.length + given.length + askable.length === 0) return null;

  return (
    <section aria-label={t('reviewers')} className="flex flex-col gap-1.5">
      <h3 className="font-medium text-xs">{t('reviewers')}</h3>
      {given.map(({ reviewerId, name, decision, isCurrent }) => (
        <div key={reviewerId} className="flex min-h-8 items-center gap-2">
          <Avatar person={{ id: reviewerId, name }} />
          <span className="flex-1 truncate">{name}</span>
          <Badge {...(isCurrent ? decisionLooks[decision] : pastDecisionLook)}>
            {t(isCurrent ? `decision.${decision}` : `earlier.${decision}`)}
          </Badge>
        </div>
      ))}
      {asked.map((person) => (
        <div key={person.id} className="flex min-h-8 items-center gap-2">
          <Avatar person={person} />
          <span className="flex-1 truncate">{person.name}</span>
          <Badge icon={Clock} tone="accent">
            {t('asked')}
          </Badge>
          <IconButton
            icon={X}
            label={t('withdraw', { name: person.name })}
            busy={change.args?.[1] === person.id}
            onClick={() => change.run('withdraw', person.id)}
          />
        </div>
      ))}
      {askable.length > 0 && (
        <ActionSelect aria-label={t('ask')} value="" busy={change.busy} onChoose={(id) => change.run('request', id)}>
          <option value="">{t('askPlaceholder')}</option>
          {askable.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </ActionSelect>
      )}
      <ErrorNote error={change.error} />
    </section>
  );
}
