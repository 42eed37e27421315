import {
  Brain,
  FileText,
  FolderInput,
  Globe,
  type LucideIcon,
  Pencil,
  Search,
  SquareTerminal,
  Trash2,
  Wrench,
} from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { MessageOf, ToolDetail } from '@/domain/message';
import { inProject } from '@/store/open-project';
import { DiffView } from '../changes/diff-view';
import { busyLook, StatusIcon } from '../kit/badge';
import { Disclosure } from './disclosure';

const icons: Record<string, LucideIcon> = {
  read: FileText,
  edit: Pencil,
  delete: Trash2,
  move: FolderInput,
  search: Search,
  execute: SquareTerminal,
  think: Brain,
  fetch: Globe,
};

export const hasDetail = ({ input, output, diffs }: ToolDetail) => Boolean(input || output || diffs.length);

export function ToolCall({ message: { text, body } }: { message: MessageOf<'tool'> }) {
  const t = useTranslations('chat');
  const { toolKind, status, detail } = body;
  const Icon = icons[toolKind] ?? Wrench;
  const summary = (
    <>
      {status === 'in_progress' ? <StatusIcon {...busyLook} /> : <Icon />}
      <span className="truncate">{text}</span>
      {status === 'failed' && <span className="shrink-0 text-bad text-xs">{t('toolFailed')}</span>}
      {status === 'unfinished' && <span className="shrink-0 text-warn text-xs">{t('toolUnfinished')}</span>}
    </>
  );
  return (
    <Disclosure summary={summary} opensByItself={status === 'completed' && detail.diffs.length > 0}>
      {hasDetail(detail) && <ToolDetailView detail={detail} />}
    </Disclosure>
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
