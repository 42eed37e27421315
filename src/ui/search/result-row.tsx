import { Archive } from 'lucide-react';
import { Fragment, useEffect, useRef } from 'react';
import { useTranslations } from 'use-intl';
import { resultPath, type SearchResult } from '@/domain/search';
import { Badge } from '../kit/badge';
import { Link } from '../kit/link';
import { TimeAgo } from '../kit/time-ago';
import { useIsPhone } from '../kit/use-media';
import { showPanel } from '../task/shown-panel';
import './search-match.css';

/** The result that was opened last, so that the way back leads to its place in the list. */
let openedPath: string | null = null;

export function ResultRow({ result, query }: { result: SearchResult; query: string }) {
  const t = useTranslations();
  const { task, kind, speaker, createdAt, excerpt } = result;
  const isPhone = useIsPhone();
  const path = resultPath(result, query);
  const name = speaker ?? t('chat.workflowPrompt');

  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (path !== openedPath) return;
    openedPath = null;
    link.current?.scrollIntoView({ block: 'center' });
    link.current?.focus({ preventScroll: true });
  }, [path]);

  function open() {
    openedPath = path;
    if (isPhone) showPanel(task.id, 'chat');
  }
  return (
    <li>
      <Link
        ref={link}
        href={path}
        onClick={open}
        className="flex flex-col gap-1 px-4 py-3 -outline-offset-2 hover:bg-wash"
      >
        <span className="flex items-center gap-2">
          <span className="truncate font-medium">{task.title}</span>
          {task.archived && (
            <Badge icon={Archive} tone="neutral">
              {t('status.archived')}
            </Badge>
          )}
          <TimeAgo at={createdAt} className="ml-auto shrink-0 text-muted text-xs" />
        </span>
        <span className="wrap-anywhere line-clamp-3 text-muted">
          <span className="mr-2 font-medium text-ink text-xs">
            {kind === 'thought' ? t('searchScreen.thinking', { name }) : name}
          </span>{' '}
          {excerpt.map(({ text, isMatch }, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: an excerpt is replaced whole, and its parts have no ids
            <Fragment key={index}>{isMatch ? <mark className="search-match rounded-xs">{text}</mark> : text}</Fragment>
          ))}
        </span>
      </Link>
    </li>
  );
}
