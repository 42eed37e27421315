import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { api } from '@/store/api';
import { ErrorNote } from '../kit/feedback';
import { Field, Input } from '../kit/field';
import { Select } from '../kit/select';
import { useDebounced } from '../kit/use-debounced';

/** The fields of a form that choose another task. Its id is the form's `task`. */
export function TaskPicker({ exceptId, observed }: { exceptId: string; observed?: false }) {
  const t = useTranslations('relations');
  const [typed, setTyped] = useState('');
  const filter = { search: useDebounced(typed), observed };
  const found = useQuery({
    queryKey: ['task search', filter],
    queryFn: () => api.tasks.list.query(filter),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <>
      <Field label={t('find')}>
        <Input type="search" maxLength={200} value={typed} onChange={(event) => setTyped(event.target.value)} />
      </Field>
      <Field label={t('task')}>
        <Select name="task" required>
          {found.data?.items
            .filter(({ id }) => id !== exceptId)
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </Select>
      </Field>
      <ErrorNote error={found.error} />
    </>
  );
}
