import { useQuery } from '@tanstack/react-query';
import clsx from 'clsx';
import { ArrowLeft, Binary, Download } from 'lucide-react';
import { useEffect } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { inProject } from '@/store/open-project';
import { buttonClass, IconButton } from '../kit/button';
import { Code } from '../kit/code';
import { EmptyState, QueryFallback } from '../kit/feedback';
import { useReturnFocus } from '../kit/use-return-focus';
import { filesKey } from '../workspace/use-workspace-access';
import type { Browser, FileAddress } from './file-tree';

export function FileViewer({
  browser: { taskId, isReady },
  address,
  onBack,
}: {
  browser: Browser;
  address: FileAddress;
  onBack(): void;
}) {
  const t = useTranslations('files');
  const { path } = address;
  const returnFocus = useReturnFocus();
  useEffect(() => returnFocus, [returnFocus]);
  const query = useQuery({
    queryKey: [...filesKey(taskId), 'file', address],
    queryFn: () => api.workspace.file.query({ taskId, ...address }),
    enabled: isReady,
  });
  const file = isReady && query.error ? undefined : query.data;
  const url = inProject(`/workspace-file?${new URLSearchParams({ taskId, ...address })}`);
  return (
    <section aria-label={path} className="absolute inset-0 flex flex-col">
      <header className="flex min-h-11 shrink-0 items-center gap-1 border-b px-1.5">
        <IconButton autoFocus icon={ArrowLeft} label={t('back')} onClick={onBack} />
        <h2 className="wrap-anywhere line-clamp-2 flex-1 font-mono text-xs">{path}</h2>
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
      {!file && isReady && <QueryFallback query={query} />}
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
          <pre className="wrap-anywhere flex-1 overflow-y-auto whitespace-pre-wrap px-4 py-3 text-xs/5">
            <Code language={/\.(\w+)$/.exec(path)?.[1]} code={file.text} />
          </pre>
        </>
      )}
    </section>
  );
}
