import { Info } from 'lucide-react';
import { useTranslations } from 'use-intl';
import type { Task } from '@/domain/task';
import ControlSection from '../control/control-section';
import { QueryFallback } from '../kit/feedback';
import { Section } from '../kit/section';
import { useIsPhone } from '../kit/use-media';
import { ReceiptSection } from '../race/receipt-section';
import { useHasRole } from '../shell/me';
import { HoldBanner } from '../task/hold-banner';
import { AxesSection } from './axes-section';
import { Brief } from './brief';
import { ChecksSection } from './checks-section';
import { EvidenceSection } from './evidence-section';
import { AcceptedSection, FindingsSection } from './findings-section';
import { useReceipt } from './use-receipt';
import { Verdict } from './verdict';

export default function ProofPanel({ task }: { task: Task }) {
  const t = useTranslations('receipt');
  const query = useReceipt(task);
  const mayAct = useHasRole('member') && !task.archived;
  // On a desktop the chat, with its banner, is in view.
  const isPhone = useIsPhone();
  const receipt = query.error ? undefined : query.data;
  if (!receipt) return <QueryFallback query={query} />;
  const { findings, accepted, checks, usage } = receipt;
  // With no figures at all, the cost already says so.
  const gaps = receipt.gaps.filter((gap) => gap !== 'usage_unknown' || usage.basis !== 'unknown');
  return (
    <div className="flex-1 divide-y overflow-y-auto">
      <div className="flex flex-col gap-3.5 p-3 pb-4">
        <Verdict task={task} receipt={receipt} mayAct={mayAct} />
        {isPhone && <HoldBanner task={task} />}
        <Brief receipt={receipt} />
      </div>
      {findings.length > 0 && <FindingsSection task={task} receipt={receipt} mayAct={mayAct} />}
      <ChecksSection task={task} checks={checks} mayAct={mayAct} />
      {receipt.race && <ReceiptSection race={receipt.race} />}
      {accepted.length > 0 && <AcceptedSection accepted={accepted} />}
      <ControlSection task={task} />
      {gaps.length > 0 && (
        <Section title={t('gaps')}>
          <ul className="flex flex-col gap-1.5">
            {gaps.map((gap) => (
              <li key={gap} className="flex gap-2.5">
                <Info className="mt-0.5 pointer-coarse:mt-1 text-muted" /> {t(`gap.${gap}`)}
              </li>
            ))}
          </ul>
        </Section>
      )}
      <AxesSection task={task} />
      <EvidenceSection receipt={receipt} />
    </div>
  );
}
