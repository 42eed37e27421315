import clsx from 'clsx';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { PlanText } from '../chat/plan-text';
import { Button } from '../kit/button';

const LONG_LINES = 14;
const LONG_CHARACTERS = 1200;

/** A long plan starts folded, so that it does not push the other rows out of sight. */
export function Plan({ text }: { text: string }) {
  const t = useTranslations('common');
  const [isOpen, setIsOpen] = useState(false);
  const isLong = text.length > LONG_CHARACTERS || text.split('\n').length > LONG_LINES;
  return (
    <div className="mt-2.5 flex flex-col overflow-clip rounded-xl border bg-raised shadow-card">
      <div className={clsx(isLong && !isOpen && 'mask-b-from-75% max-h-64 overflow-clip')}>
        <PlanText plan={text} />
      </div>
      {isLong && (
        <Button variant="ghost" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)} className="-outline-offset-2">
          {t(isOpen ? 'showLess' : 'showAll')}
        </Button>
      )}
    </div>
  );
}
