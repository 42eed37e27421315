import { useTranslations } from 'use-intl';
import type { ListedFile } from '@/domain/diff';

const MODE_NAMES = { '100644': 'file', '100755': 'executable', '120000': 'link', '160000': 'submodule' };
const nameOfMode = (mode: string) => Object.entries(MODE_NAMES).find(([known]) => known === mode)?.[1] ?? 'file';

/** A changed file's path, and all that happened to it besides its lines. */
export function FileFacts({ file, hasChangedSinceViewed }: { file: ListedFile; hasChangedSinceViewed: boolean }) {
  const t = useTranslations('diff');
  const { path, previousPath, status, modes, isGenerated, lines } = file;
  const nameStart = path.lastIndexOf('/', path.length - 2) + 1;
  return (
    <span className="flex min-w-0 flex-1 flex-wrap items-baseline gap-x-2">
      <span className="wrap-anywhere font-mono">
        <span className="text-muted">
          {previousPath && `${previousPath} → `}
          {path.slice(0, nameStart)}
        </span>
        <span className="font-medium">{path.slice(nameStart)}</span>
      </span>
      {lines && lines.added > 0 && <span className="text-good tabular-nums">+{lines.added}</span>}
      {lines && lines.removed > 0 && <span className="text-bad tabular-nums">−{lines.removed}</span>}
      {status !== 'modified' && <span className="text-muted">{t(`status.${status}`)}</span>}
      {modes && (
        <span title={`${modes.before} → ${modes.after}`} className="text-warn">
          {t('mode', { before: nameOfMode(modes.before), after: nameOfMode(modes.after) })}
        </span>
      )}
      {isGenerated && <span className="text-muted">{t('generated')}</span>}
      {hasChangedSinceViewed && <span className="text-accent">{t('changedSinceViewed')}</span>}
    </span>
  );
}
