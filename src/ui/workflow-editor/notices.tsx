import clsx from 'clsx';
import { Lock, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';

const bannerClass = 'flex shrink-0 gap-2 border-b px-4 py-2';

export function ReadOnlyNotice({ syncedFile }: { syncedFile: string | undefined }) {
  const t = useTranslations('editor');
  return (
    <p className={clsx(bannerClass, 'bg-wash text-muted')}>
      <Lock className="mt-0.5" />
      <span className="wrap-anywhere">
        <strong className="mr-2 font-medium text-ink">{t('readOnly')}</strong>
        {syncedFile ? t('syncedReason', { file: syncedFile }) : t('viewerReason')}
      </span>
    </p>
  );
}

export function NoCompletionNotice() {
  return <Warning text={useTranslations('editor')('endsCompletion')} />;
}

export function DeletedNotice({ busy, onSaveAsNew }: { busy: boolean; onSaveAsNew(): void }) {
  const t = useTranslations('editor');
  return (
    <Warning text={t('deleted')}>
      <Button busy={busy} onClick={onSaveAsNew}>
        {t('saveAsNew')}
      </Button>
    </Warning>
  );
}

export function Warning({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div role="alert" className={clsx(bannerClass, 'flex-wrap items-center justify-end bg-warn-wash')}>
      <p className="flex grow basis-72 gap-2">
        <TriangleAlert className="mt-0.5 text-warn" /> {text}
      </p>
      {children}
    </div>
  );
}
