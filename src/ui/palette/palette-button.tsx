import { Command } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { IconButton } from '../kit/button';
import { openOverlay } from './overlay';

export function PaletteButton({ className }: { className?: string }) {
  const t = useTranslations('palette');
  return <IconButton icon={Command} label={t('title')} onClick={() => openOverlay('palette')} className={className} />;
}
