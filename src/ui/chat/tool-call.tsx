import {
  Brain,
  FileText,
  FolderInput,
  FoldVertical,
  Globe,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { isKind, type MessageOf, type ToolDetail } from '@/domain/message';
import { inProject } from '@/store/open-project';
import { busyLook, StatusIcon } from '../kit/badge';
import { partOnDemand } from '../kit/on-demand';
import { useChat } from './chat-context';
import { Disclosure } from './disclosure';

const DiffView = partOnDemand(async () => (await import('../changes/diff-view')).DiffView);

const LATEST_CALLS = 5;

const icons: Record<string, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  delete: Trash2,
  move: FolderInput,
  search: Search,
  execute: SquareTerminal,
  think: Brain,
  fetch: Globe,
  compaction: FoldVertical,
};

export const hasDetail = ({ input, output, diffs }: ToolDetail) => Boolean(input || output || diffs.length);

/** A subagent's call is shown under its parent, unless that is on a page that has not been loaded. */
export function ToolCall({ message }: { message: MessageOf<'tool'> }) {
  const { parentId } = message.body;
  const isUnderParent = useChat(({ messages }) => parentId !== undefined && messages.some(({ id }) => id === parentId));
  return isUnderParent ? null : <CallRow message={message} />;
}

function CallRow({ message }: { message: MessageOf<'tool'> }) {
  const t = useTranslations();
  const { toolKind, status, detail, exitCode, isParent } = message.body;
  const Icon = icons[toolKind] ?? Wrench;
  const compaction = status === 'completed' ? 'agentWork.compacted' : 'agentWork.compacting';
  const summary = (
    <>
      {status === 'in_progress' ? <StatusIcon {...busyLook} /> : <Icon />}
      <span className="truncate">{toolKind === 'compaction' ? t(compaction) : message.text}</span>
      {exitCode ? (
        <span className="shrink-0 text-bad text-xs">{t('agentWork.exitCode', { code: exitCode })}</span>
      ) : (
        status === 'failed' && <span className="shrink-0 text-bad text-xs">{t('chat.toolFailed')}</span>
      )}
      {status === 'unfinished' && <span className="shrink-0 text-warn text-xs">{t('chat.toolUnfinished')}</span>}
    </>
  );
  return (
    <>
      <Disclosure summary={summary} opensByItself={status === 'completed' && detail.diffs.length > 0}>
        {hasDetail(detail) && (
          <>
            <ToolDetailView detail={detail} />
            {exitCode === 0 && <p className="px-3 py-1.5 text-muted text-xs">{t('agentWork.exitCode', { code: 0 })}</p>}
          </>
        )}
      </Disclosure>
      {isParent && <SubagentCalls parent={message} />}
    </>
  );
}

function SubagentCalls({ parent }: { parent: MessageOf<'tool'> }) {
  const t = useTranslations('agentWork');
  const [showsAll, setShowsAll] = useState(false);
  const messages = useChat((chat) => chat.messages) ?? [];
  const calls = messages.filter((message) => isKind(message, 'tool')).filter(({ body }) => body.parentId === parent.id);
  const shown = showsAll ? calls : calls.slice(-LATEST_CALLS);
  return (
    <ul aria-label={t('callsOf', { title: parent.text })} className="ml-2 border-l pl-3.5">
      {shown.length < calls.length && (
        <li>
          <button
            type="button"
            onClick={() => setShowsAll(true)}
            className="target flex min-h-7.5 items-center rounded-md text-accent text-xs hover:underline"
          >
            {t('earlierCalls', { count: calls.length - shown.length })}
          </button>
        </li>
      )}
      {shown.map((call) => (
        <li key={call.id}>
          <CallRow message={call} />
        </li>
      ))}
    </ul>
  );
}

export function ToolDetailView({ detail: { input, output, diffs, overflow } }: { detail: ToolDetail }) {
  const t = useTranslations('chat');
  const block = (text: string) =>
    text && <pre className="wrap-anywhere whitespace-pre-wrap bg-canvas px-3 py-2 text-xs/5">{text}</pre>;
  return (
    <>
      {block(input)}
      {diffs.map((diff, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: one call can edit a file several times
        <div key={index} className="bg-surface">
          <p className="wrap-anywhere border-b bg-canvas px-3 py-1.5 font-mono text-muted text-xs">{diff.path}</p>
          <DiffView diff={diff} />
        </div>
      ))}
      {block(output)}
      {overflow && (
        <a
          href={inProject(`/files/${overflow.fileId}`)}
          target="_blank"
          rel="noreferrer"
          className="target flex items-center px-3 py-2 text-accent text-xs hover:underline"
        >
          {t('overflow', { count: overflow.characters })}
        </a>
      )}
    </>
  );
}
