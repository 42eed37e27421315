import { Search } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { IconButton } from '../kit/button';
import { openOverlay } from './overlay';

export function PaletteButton({ className }: { className?: string }) {
  const t = useTranslations('commands');
  return <IconButton icon={Search} label={t('title')} onClick={() => openOverlay('palette')} className={className} />;
}
