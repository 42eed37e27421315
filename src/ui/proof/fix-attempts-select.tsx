import type { ComponentProps } from 'react';
import { useTranslations } from 'use-intl';
import { limits } from '@/domain/limits';
import { Select } from '../kit/select';

const counts = Array.from({ length: limits.fixAttempts + 1 }, (_, count) => count);

export function FixAttemptsOptions() {
  const t = useTranslations('checks');
  return (
    <>
      {counts.map((count) => (
        <option key={count} value={count}>
          {t('fixChoice', { count })}
        </option>
      ))}
    </>
  );
}

/** For a form, where a choice does nothing until the form is sent. */
export function FixAttemptsSelect({
  onChoose,
  ...props
}: ComponentProps<typeof Select> & { value: number; onChoose(count: number): void }) {
  return (
    <Select {...props} onChange={(event) => onChoose(Number(event.target.value))}>
      <FixAttemptsOptions />
    </Select>
  );
}
