import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import { Select } from '../kit/select';

/** For a panel that shows one checkout at a time. There is no picker when there is no choice. */
export function useRepositoryPicker({ repositories }: Task) {
  const t = useTranslations('workspace');
  const [repositoryId, setRepositoryId] = useState(repositories[0]?.id ?? '');
  const picker = repositories.length > 1 && (
    <Select
      quiet
      aria-label={t('repository')}
      value={repositoryId}
      onChange={(event) => setRepositoryId(event.target.value)}
    >
      {repositories.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
  return { repositoryId, picker };
}
