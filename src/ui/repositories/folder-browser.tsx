import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CornerLeftUp, Folder, FolderGit2 } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { useDebounced } from '../kit/use-debounced';
import { useErrorText } from '../kit/use-error-text';
import { Choice, ChoiceList, ListNote } from './choice-list';

/** The server's folders at a path that is being typed. */
export function FolderBrowser({ path: typed, onChoose }: { path: string; onChoose(path: string): void }) {
  const t = useTranslations('addRepository');
  const common = useTranslations('common');
  const errorText = useErrorText();
  const path = useDebounced(typed, 120);
  const { data, error } = useQuery({
    queryKey: ['server-folders', path],
    queryFn: () => api.repositories.browse.query({ path }),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  if (!data) {
    return (
      <ChoiceList label={t('folders')}>
        <ListNote>{error ? errorText(error) : common('loading')}</ListNote>
      </ChoiceList>
    );
  }
  const { parent, folders, more } = data;
  return (
    <ChoiceList label={t('folders')}>
      {parent && <Choice icon={CornerLeftUp} name={t('up', { path: parent })} onChoose={() => onChoose(parent)} />}
      {folders.map((folder) => (
        <Choice
          key={folder.path}
          icon={folder.isRepository ? FolderGit2 : Folder}
          name={folder.name}
          tag={folder.isRepository ? t('isRepository') : undefined}
          onChoose={() => onChoose(folder.path)}
        />
      ))}
      {folders.length === 0 && <ListNote>{t('noFolders')}</ListNote>}
      {more > 0 && <ListNote>{t('moreFolders', { count: more })}</ListNote>}
    </ChoiceList>
  );
}
