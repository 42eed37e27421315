import { useTranslations } from 'use-intl';
import type { WorkspaceNote } from '@/domain/workspace';

/** Names the files that did not end up where a person would look for them. */
export default function WorkspaceNotes({ notes }: { notes: WorkspaceNote[] }) {
  const t = useTranslations('workspaceNotes');
  if (notes.length === 0) return null;
  return (
    <div className="max-h-60 shrink-0 overflow-y-auto border-b bg-wash px-4 text-xs">
      {notes.map((note) => (
        <details key={`${note.kind} ${note.repository} ${note.paths[0]}`}>
          <summary className="target wrap-anywhere content-center py-1.5">
            {t(`note.${note.kind}`, { repository: note.repository })}
          </summary>
          <NotedPaths note={note} />
        </details>
      ))}
    </div>
  );
}

export function NotedPaths({ note: { paths, more } }: { note: WorkspaceNote }) {
  const t = useTranslations('workspaceNotes');
  return (
    <ul className="wrap-anywhere pb-2 text-xs">
      {paths.map((path) => (
        <li key={path}>
          <code>{path}</code>
        </li>
      ))}
      {more > 0 && <li className="text-muted">{t('morePaths', { count: more })}</li>}
    </ul>
  );
}
