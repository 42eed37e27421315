import { useQuery } from '@tanstack/react-query';
import { CircleDot, X } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { useTranslations } from 'use-intl';
import { hostOfIssueLink } from '@/domain/issue-link';
import { api } from '@/store/api';
import { useRuntime } from '@/store/runtime-store';
import { Button, IconButton } from '../kit/button';
import { ErrorNote, Loading } from '../kit/feedback';
import { Input } from '../kit/field';
import { Select } from '../kit/select';
import { TimeAgo } from '../kit/time-ago';
import { useDebounced } from '../kit/use-debounced';
import { IssueIcon } from './issue-icon';

const SEARCH_PAUSE_MS = 300;

interface IssuePickerProps {
  /** The repository that the form names, which is listed first. */
  repositoryId: string | undefined;
  onPick(url: string): void;
}

/** A way to choose one of a repository's open issues and pull requests. The forge is asked only once it is opened. */
export function IssuePicker(props: IssuePickerProps) {
  const t = useTranslations('intake');
  const [isOpen, setIsOpen] = useState(false);
  const hasForge = useRuntime(({ project }) => project.forges.length > 0);
  if (!hasForge) return null;
  if (isOpen) return <IssueSearch {...props} onClose={() => setIsOpen(false)} />;
  return (
    <div className="-my-2.5 -ml-2.5 flex text-xs">
      <Button variant="ghost" icon={CircleDot} onClick={() => setIsOpen(true)}>
        {t('pick')}
      </Button>
    </div>
  );
}

function IssueSearch({ repositoryId: preferredId, onPick, onClose }: IssuePickerProps & { onClose(): void }) {
  const t = useTranslations('intake');
  const linked = useRuntime(({ project }) => project.repositories).filter(({ forgeId }) => forgeId);
  const [chosenId, setChosenId] = useState(preferredId);
  const repositoryId = (linked.find(({ id }) => id === chosenId) ?? linked[0])?.id ?? '';
  const [typed, setTyped] = useState('');
  const isLink = hostOfIssueLink(typed) !== null;
  const search = useDebounced(isLink ? '' : typed.trim().slice(0, 200), SEARCH_PAUSE_MS);
  const found = useQuery({
    queryKey: ['issues', repositoryId, search],
    queryFn: () => api.intake.search.query({ repositoryId, search }),
    enabled: repositoryId !== '',
    retry: false,
  });

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    // Enter would otherwise submit the form around the picker.
    event.preventDefault();
    const first = search === typed.trim() ? found.data?.[0]?.url : undefined;
    const url = isLink ? typed.trim() : first;
    if (url) onPick(url);
  }

  return (
    <section aria-label={t('pick')} className="flex flex-col gap-2 rounded-lg border bg-canvas p-2">
      {linked.length > 1 && (
        <Select aria-label={t('repository')} value={repositoryId} onChange={(event) => setChosenId(event.target.value)}>
          {linked.map(({ id, forgePath }) => (
            <option key={id} value={id}>
              {forgePath}
            </option>
          ))}
        </Select>
      )}
      <div className="flex gap-1">
        <Input
          autoFocus
          autoCapitalize="off"
          autoComplete="off"
          spellCheck={false}
          enterKeyHint="go"
          aria-label={t('search')}
          placeholder={t('search')}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={(event) => {
            const pasted = event.clipboardData.getData('text/plain');
            if (hostOfIssueLink(pasted)) onPick(pasted.trim());
          }}
        />
        <IconButton icon={X} label={t('closePicker')} onClick={onClose} />
      </div>
      {repositoryId === '' && <p className="px-2 pb-1 text-muted text-xs">{t('noLinkedRepository')}</p>}
      <ErrorNote error={found.error} />
      {found.isLoading && <Loading />}
      {found.data?.length === 0 && <p className="px-2 pb-1 text-muted text-xs">{t(search ? 'noMatch' : 'noneOpen')}</p>}
      <ul className="max-h-60 overflow-y-auto empty:hidden">
        {found.data?.map(({ kind, number, url, title, author, updatedAt }) => (
          <li key={url}>
            <button
              type="button"
              onClick={() => onPick(url)}
              className="target flex w-full items-start gap-2.5 rounded-md px-2 py-1.5 text-left -outline-offset-2 hover:bg-wash"
            >
              <IssueIcon kind={kind} className="mt-0.5" />
              <span className="min-w-0">
                <span className="wrap-anywhere line-clamp-2">{title}</span>
                <span className="block truncate text-muted text-xs">
                  #{number} · {author} · <TimeAgo at={updatedAt} />
                </span>
              </span>
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}
