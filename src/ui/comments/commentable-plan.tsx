import { MessageSquarePlus } from 'lucide-react';
import type { Token } from 'marked';
import { useMemo } from 'react';
import { useTranslations } from 'use-intl';
import { type PlanSubject, type ThreadOn, threadsOn } from '@/domain/comment';
import { firstLine } from '@/domain/first-line';
import { limits } from '@/domain/limits';
import { api } from '@/store/api';
import { useDraftPart } from '@/store/drafts';
import Markdown from '../chat/markdown';
import { createBlockReader } from '../chat/markdown-blocks';
import { IconButton } from '../kit/button';
import { useHasRole } from '../shell/me';
import { planDraft, startWriting } from './comment-draft';
import { CommentForm } from './comment-form';
import { QuotedPlan } from './quote';
import { SendThreadsButton } from './send-threads';
import { ThreadCard } from './thread-card';
import { useThreads } from './use-threads';

const partsOf = (token: Token): Token[] => ('items' in token ? token.items : [token]);

/** Without its list marker, so that a comment stays on a step that gets another number. */
const quoteOf = (markdown: string) =>
  markdown
    .replace(/^\s*([-*+]|\d+[.)])\s+/, '')
    .slice(0, limits.noteCharacters)
    .trim();

/** The paragraphs, headings and list items of a plan. */
const splitPlan = (plan: string) =>
  createBlockReader()(plan)
    .flatMap(partsOf)
    .map(({ raw }) => ({ markdown: raw, quote: quoteOf(raw) }))
    .filter(({ quote }) => quote !== '');

const notWriting: { quote?: string } = {};

interface CommentablePlanProps {
  taskId: string;
  plan: string;
  source: PlanSubject['source'];
  /** The chat in which the plan waits for an answer. */
  sessionId?: string;
}

/** A plan, each part of which takes comments. A thread whose part was rewritten stands at the end, as outdated. */
export default function CommentablePlan({ taskId, plan, source, sessionId }: CommentablePlanProps) {
  const t = useTranslations('comments');
  const parts = useMemo(() => splitPlan(plan), [plan]);
  const mayComment = useHasRole('member');
  const threads = threadsOn(useThreads(taskId).threads, 'plan').filter(({ subject }) => subject.source === source);
  const draft = planDraft(taskId, source);
  const writingOn = useDraftPart(draft, notWriting, ({ quote }) => quote);
  const isGone = (quote: string) => !parts.some((part) => part.quote === quote);

  const card = (thread: ThreadOn<'plan'>) => (
    <ThreadCard
      key={thread.id}
      taskId={taskId}
      thread={thread}
      place={t('onPlan')}
      quote={isGone(thread.subject.quote) && <QuotedPlan quote={thread.subject.quote} />}
      isOutdated={isGone(thread.subject.quote)}
    />
  );
  const form = (quote: string) => (
    <CommentForm
      taskId={taskId}
      draft={draft}
      label={t('label')}
      submitLabel={t('add')}
      isForMembers={false}
      onSubmit={(text, requestKey) =>
        api.comments.start.mutate({ taskId, subject: { kind: 'plan', source, quote }, text, requestKey })
      }
    />
  );
  const offered = threads
    .filter(({ resolvedBy }) => resolvedBy === null)
    .map((thread) => ({ thread, place: firstLine(thread.subject.quote) }));

  return (
    <div className="wrap-anywhere flex flex-col gap-1 leading-relaxed">
      {parts.map(({ markdown, quote }, index) => {
        const isFirstCopy = parts.findIndex((part) => part.quote === quote) === index;
        return (
          <div key={isFirstCopy ? quote : index} className="flex flex-col gap-1.5">
            <div className="group/part flex items-center gap-1">
              <div className="min-w-0 flex-1">
                <Markdown text={markdown} />
              </div>
              {mayComment && (
                <IconButton
                  icon={MessageSquarePlus}
                  label={t('onPart', { part: firstLine(quote) })}
                  onClick={() => startWriting(draft, { quote })}
                  className="self-start pointer-fine:opacity-0 focus-visible:opacity-100 group-hover/part:opacity-100"
                />
              )}
            </div>
            {isFirstCopy && threads.filter(({ subject }) => subject.quote === quote).map(card)}
            {isFirstCopy && writingOn === quote && form(quote)}
          </div>
        );
      })}
      {threads.filter(({ subject }) => isGone(subject.quote)).map(card)}
      {writingOn !== undefined && isGone(writingOn) && (
        <>
          <QuotedPlan quote={writingOn} />
          {form(writingOn)}
        </>
      )}
      {mayComment && (
        <div className="mt-1 flex justify-end empty:hidden">
          <SendThreadsButton taskId={taskId} offered={offered} planningSessionId={sessionId} />
        </div>
      )}
    </div>
  );
}
