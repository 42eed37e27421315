import { useTranslations } from 'use-intl';
import type { ContainerSettings } from '@/domain/runner';

/** A container's image, with the limits that it has. */
export function useContainerText() {
  const t = useTranslations('runsOn');
  return ({ image, cpus, memoryMegabytes }: ContainerSettings) =>
    [
      t('containerOf', { image }),
      cpus !== null && t('cpuLimit', { cpus }),
      memoryMegabytes !== null && t('memoryLimit', { memoryMegabytes }),
    ]
      .filter(Boolean)
      .join(' · ');
}
