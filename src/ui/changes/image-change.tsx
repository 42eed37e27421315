import clsx from 'clsx';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { limits, megabytes } from '@/domain/limits';
import { inProject } from '@/store/open-project';
import { rawFileUrl } from '../files/opened-file';
import type { FileProps } from './changed-file';

type Side = 'before' | 'after';

/** `version` only makes the browser ask again when the image has changed. */
function urlOf({ scope, repository, file }: FileProps, side: Side) {
  const { taskId, snapshotId, sinceLook } = scope;
  const address = {
    repositoryId: repository.id,
    path: side === 'before' ? (file.previousPath ?? file.path) : file.path,
  };
  if (side === 'after' && !snapshotId) return `${rawFileUrl(taskId, address)}&version=${file.version}`;
  const query = new URLSearchParams({ taskId, ...address, side, version: repository.from });
  if (snapshotId) query.set('snapshotId', snapshotId);
  if (sinceLook) query.set('sinceLook', 'true');
  return inProject(`/workspace-file/image?${query}`);
}

export function ImageChange(props: FileProps) {
  const { path, status } = props.file;
  const picture = (side: Side) => <Picture key={urlOf(props, side)} side={side} path={path} url={urlOf(props, side)} />;
  return (
    <div className="flex justify-center gap-3 p-3">
      {status !== 'added' && picture('before')}
      {status !== 'deleted' && picture('after')}
    </div>
  );
}

function Picture({ side, path, url }: { side: Side; path: string; url: string }) {
  const t = useTranslations('diff.image');
  const [size, setSize] = useState<string | null>(null);
  const [hasFailed, setHasFailed] = useState(false);
  return (
    <figure className="flex min-w-0 flex-1 flex-col items-center gap-1.5 text-xs">
      <figcaption className="text-muted">
        <span className={clsx('font-medium', side === 'before' ? 'text-bad' : 'text-good')}>{t(side)}</span> {size}
      </figcaption>
      {hasFailed ? (
        <p className="text-center text-muted">{t('failed', { limit: megabytes(limits.comparedImageBytes) })}</p>
      ) : (
        // biome-ignore lint/performance/noImgElement: exported pages have no image optimiser
        <img
          src={url}
          alt={t('alt', { side, path })}
          onLoad={({ currentTarget }) => setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)}
          onError={() => setHasFailed(true)}
          className="max-h-96 max-w-full rounded border bg-[repeating-conic-gradient(var(--color-line)_0_25%,transparent_0_50%)] bg-size-[16px_16px] object-contain"
        />
      )}
    </figure>
  );
}
