import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ArrowLeft, Binary, Download, Pencil } from 'lucide-react';
import { useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { buttonClass, IconButton } from '../kit/button';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { useReturnFocus } from '../kit/use-return-focus';
import { filesKey } from '../workspace/use-workspace-access';
import { useEditing } from './editing';
import { FileText } from './file-text';
import type { Browser } from './file-tree';
import { FileEditor } from './lazy-file-editor';
import { type OpenedFile, rawFileUrl } from './opened-file';

export function FileViewer({
  browser: { taskId, isReady },
  opened,
  onBack,
}: {
  browser: Browser;
  opened: OpenedFile;
  onBack(): void;
}) {
  const t = useTranslations('files');
  const { address, line } = opened;
  const { path } = address;
  const returnFocus = useReturnFocus();
  useEffect(() => returnFocus, [returnFocus]);
  const query = useQuery({
    queryKey: [...filesKey(taskId), 'file', address],
    queryFn: () => api.workspace.file.query({ taskId, ...address }),
    enabled: isReady,
  });
  const { isEditing, start: startEditing } = useEditing(taskId, address);
  const file = isEditing || (isReady && query.error) ? undefined : query.data;
  const url = rawFileUrl(taskId, address);
  return (
    <section aria-label={path} className="absolute inset-0 flex flex-col">
      <header className="flex min-h-11 shrink-0 items-center gap-1 border-b px-1.5">
        <IconButton autoFocus icon={ArrowLeft} label={t('back')} onClick={onBack} />
        <h2 className="wrap-anywhere line-clamp-2 flex-1 font-mono text-xs">
          {line === null ? path : `${path}:${line}`}
        </h2>
        {file?.kind === 'text' && (
          <IconButton icon={Pencil} label={t('edit')} disabled={!isReady} onClick={startEditing} />
        )}
        {file && (
          <a
            href={url}
            download
            aria-label={t('download')}
            title={t('download')}
            className={clsx(buttonClass('ghost'), 'min-w-8')}
          >
            <Download />
          </a>
        )}
      </header>
      {isEditing && <FileEditor taskId={taskId} address={address} isReady={isReady} line={line} className="flex-1" />}
      {!file && !isEditing && isReady && <QueryFallback query={query} />}
      {file?.kind === 'binary' && (
        <EmptyState icon={Binary} title={t('binaryTitle')} hint={t('binaryHint', { size: file.size })} />
      )}
      {file?.kind === 'image' && (
        <div className="flex min-h-0 flex-1 items-center justify-center bg-canvas p-4">
          {/* biome-ignore lint/performance/noImgElement: exported pages have no image optimiser */}
          <img src={`${url}&modified=${file.modified}`} alt={path} className="max-h-full max-w-full object-contain" />
        </div>
      )}
      {file?.kind === 'text' && (
        <>
          {file.isCut && <p className="bg-wash px-4 py-1.5 text-muted text-xs">{t('cut', { size: file.size })}</p>}
          <FileText opened={opened} text={file.text} />
        </>
      )}
    </section>
  );
}
