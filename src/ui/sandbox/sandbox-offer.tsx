import { ShieldOff } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { SandboxProblem } from '@/domain/sandbox';
import { Checkbox } from '../kit/checkbox';
import type { FormText } from '../kit/field';

export const isOfferTaken = (text: FormText) => text('sandbox') === 'on';

interface SandboxOfferProps {
  problem: SandboxProblem['cause'] | undefined;
  /** How many tasks would stay outside it. */
  unconfined?: number;
}

/** A part of a form: the sandbox, ticked, or why it cannot be had. */
export function SandboxOffer({ problem, unconfined = 0 }: SandboxOfferProps) {
  const t = useTranslations('sandbox');
  const [isTaken, setIsTaken] = useState(true);
  if (problem) {
    return (
      <p className="flex gap-2.5 text-muted text-xs">
        <ShieldOff />
        <span>{t('offer.unavailable', { reason: t(`problem.${problem}`) })}</span>
      </p>
    );
  }
  return (
    <Checkbox
      name="sandbox"
      label={t('switch')}
      hint={t('offer.hint', { unconfined })}
      checked={isTaken}
      onChange={setIsTaken}
    />
  );
}
