import { useFormatter } from 'use-intl';
import { scaleBytes } from '@/domain/capacity';

export function useSize() {
  const format = useFormatter();
  return (bytes: number) => {
    const { value, unit } = scaleBytes(bytes);
    return format.number(value, { style: 'unit', unit, maximumFractionDigits: 1 });
  };
}
