import clsx from 'clsx';
import { Copy, Pencil } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { buttonClass } from '../kit/button';
import { Link } from '../kit/link';
import { copyHref, editHref } from './links';

const linkClass = clsx(buttonClass('secondary'), 'px-3');

export function ScheduleLinks({ id, mayEdit }: { id: string; mayEdit: boolean }) {
  const t = useTranslations('schedule.action');
  return (
    <div className="mt-3.5 flex gap-2 *:grow">
      {mayEdit && (
        <Link href={editHref(id)} className={linkClass}>
          <Pencil /> {t('edit')}
        </Link>
      )}
      <Link href={copyHref(id)} className={linkClass}>
        <Copy /> {t('copy')}
      </Link>
    </div>
  );
}
