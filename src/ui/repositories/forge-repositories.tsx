import { useQuery } from '@tanstack/react-query';
import { BookMarked, Check } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Forge } from '@/domain/forge';
import { api } from '@/store/api';
import { withoutScheme } from '../forges/forge-problem';
import { Select } from '../kit/select';
import { useDebounced } from '../kit/use-debounced';
import { useErrorText } from '../kit/use-error-text';
import { Choice, ChoiceList, ListNote } from './choice-list';

interface ForgeRepositoriesProps {
  forges: [Forge, ...Forge[]];
  search: string;
  onChoose(url: string): void;
}

export function ForgeRepositories({ forges, search: typed, onChoose }: ForgeRepositoriesProps) {
  const t = useTranslations('addRepository');
  const common = useTranslations('common');
  const errorText = useErrorText();
  const [chosenId, setChosenId] = useState('');
  const forge = forges.find(({ id }) => id === chosenId) ?? forges[0];
  const search = useDebounced(typed, 300);
  const { data, error } = useQuery({
    queryKey: ['forge-repositories', forge.id, search],
    queryFn: () => api.repositories.searchForge.query({ forgeId: forge.id, search }),
    placeholderData: (previous, query) => (query?.queryKey[1] === forge.id ? previous : undefined),
    staleTime: 0,
  });
  const label = t('onForge', { host: withoutScheme(forge.url) });
  return (
    <div className="flex flex-col gap-1.5">
      {forges.length > 1 ? (
        <Select aria-label={t('forge')} value={forge.id} onChange={(event) => setChosenId(event.target.value)}>
          {forges.map((each) => (
            <option key={each.id} value={each.id}>
              {t('onForge', { host: withoutScheme(each.url) })}
            </option>
          ))}
        </Select>
      ) : (
        <p className="truncate font-medium">{label}</p>
      )}
      <ChoiceList label={label}>
        {!data && <ListNote>{error ? errorText(error) : common('loading')}</ListNote>}
        {data?.repositories.map(({ path, description, isPrivate, isAdded, url }) => (
          <Choice
            key={path}
            icon={isAdded ? Check : BookMarked}
            name={path}
            description={description}
            tag={(isAdded && t('added')) || (isPrivate && t('private')) || undefined}
            onChoose={() => onChoose(url)}
          />
        ))}
        {data?.repositories.length === 0 && <ListNote>{t('noMatch')}</ListNote>}
        {data?.hasMore && <ListNote>{t('moreOnForge')}</ListNote>}
      </ChoiceList>
    </div>
  );
}
