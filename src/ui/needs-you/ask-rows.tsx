import { useQueryClient } from '@tanstack/react-query';
import { ClipboardList } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { isKind, type Message } from '@/domain/message';
import { api } from '@/store/api';
import { ChatContext } from '../chat/chat-context';
import { FormRequest } from '../chat/form';
import { PermissionRequest } from '../chat/permission';
import { OpenQuestion } from '../chat/question';
import { ApprovalLine } from '../control/approval-line';
import { AttemptActions } from '../control/attempt-actions';
import { AttemptTerms } from '../control/attempt-terms';
import { Budgets } from '../control/budgets';
import { ErrorNote } from '../kit/feedback';
import { OpenRunQuestion } from '../runs/run-question';
import { useLiveQuery } from '../runs/use-live-query';
import { statusLooks } from '../task/task-status';
import { RowFrame, type RowProps } from './row-frame';
import { useInboxVersion } from './use-waiting-count';

const look = statusLooks.needs_answer;

const isPlan = ({ body }: Message) => 'plan' in body && body.plan !== undefined;

export function QuestionRow(row: RowProps) {
  const t = useTranslations('needsYou.cause');
  const queries = useQueryClient();
  const { requests = [] } = row.item;
  const [first] = requests;
  if (!first) return null;
  const onAnswered = () => queries.invalidateQueries({ queryKey: ['inbox', 'page'] });
  const isAboutPlan = isPlan(first.message);
  return (
    <RowFrame
      {...row}
      look={isAboutPlan ? { ...look, icon: ClipboardList } : look}
      cause={t(isAboutPlan ? 'agentPlan' : 'question', { agent: first.agentName })}
      place={{ chat: first.sessionId }}
    >
      {requests.map(({ taskId, sessionId, message }) => (
        <ChatContext key={message.id} value={{ taskId, sessionId }}>
          {isKind(message, 'permission') && <PermissionRequest request={message} onAnswered={onAnswered} />}
          {isKind(message, 'question') && <OpenQuestion question={message} onAnswered={onAnswered} />}
          {isKind(message, 'form') && <FormRequest form={message} onAnswered={onAnswered} />}
        </ChatContext>
      ))}
    </RowFrame>
  );
}

export function RunQuestionRow(row: RowProps) {
  const t = useTranslations('needsYou.cause');
  const { data = [], error } = useLiveQuery(['run-questions', useInboxVersion()], () => api.runs.questions.query());
  const waiting = data.filter(({ taskId }) => taskId === row.task.id);
  return (
    <RowFrame {...row} look={look} cause={t('runQuestion')}>
      <div className="mt-2 flex flex-col gap-2">
        <ErrorNote error={error} />
        {waiting.map(({ runId, question }) => (
          <OpenRunQuestion key={question.id} runId={runId} question={question} />
        ))}
      </div>
    </RowFrame>
  );
}

export function AttemptApprovalRow(row: RowProps) {
  const t = useTranslations();
  const { data = [], error } = useLiveQuery(['control', 'approvals', useInboxVersion()], () =>
    api.control.openApprovals.query(),
  );
  const attempts = data.filter(({ taskId }) => taskId === row.task.id);
  return (
    <RowFrame {...row} look={look} cause={t('needsYou.cause.attemptApproval')} panel="proof">
      <ErrorNote error={error} />
      <ul aria-label={t('contracts.approvals')} className="mt-2 flex flex-col gap-2">
        {attempts.map((attempt) => (
          <li key={attempt.id} className="flex flex-col gap-2.5 rounded-xl border bg-raised p-3 shadow-card">
            <AttemptTerms attempt={attempt} namesAgent />
            <Budgets attempt={attempt} />
            <ApprovalLine attempt={attempt} />
            <AttemptActions attempt={attempt} />
          </li>
        ))}
      </ul>
    </RowFrame>
  );
}
