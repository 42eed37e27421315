import { PenLine } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Finding } from '@/domain/evidence';
import type { AcceptedFinding, Receipt } from '@/domain/receipt';
import { isActive, type Task } from '@/domain/task';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { Section } from '../kit/section';
import { toast } from '../kit/toast';
import { verdictLooks } from '../task/axes';
import { isRefused } from '../task/is-refused';
import { AcceptedFindingText, OpenFinding, resolveFinding } from './finding-item';
import { SendFailureButton } from './send-failure-button';

export function FindingsSection({ task, receipt, mayAct }: { task: Task; receipt: Receipt; mayAct: boolean }) {
  const t = useTranslations('findings');
  // The banner of a refused move has this button already.
  const maySend = mayAct && isActive(task.state) && !isRefused(task);
  const runs = [...receipt.checks.map(({ result }) => result), ...receipt.evidence];
  const couldNotRun = ({ id }: Finding) =>
    runs.some((run) => run?.id === id && run.kind === 'check' && run.status === 'error');
  return (
    <Section title={t('title')} aside={maySend && <SendFailureButton task={task} />}>
      <ul className="flex flex-col gap-4">
        {receipt.findings.map((finding) => (
          <li key={finding.id} className="flex items-start gap-2.5">
            <StatusIcon {...verdictLooks[couldNotRun(finding) ? 'could_not_run' : 'finding']} className="mt-0.5" />
            {finding.cause === 'failed_check' ? (
              <UnpassedCheck taskId={task.id} finding={finding} couldNotRun={couldNotRun(finding)} mayAct={mayAct} />
            ) : (
              <OpenFinding task={task} finding={finding} mayAct={mayAct} />
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}

interface UnpassedCheckProps {
  taskId: string;
  finding: Finding;
  couldNotRun: boolean;
  mayAct: boolean;
}

/** Nobody can accept this one: resolving it only takes it off the list. */
function UnpassedCheck({ taskId, finding: { id, subject, detail }, couldNotRun, mayAct }: UnpassedCheckProps) {
  const t = useTranslations('findings');
  const [isResolving, setIsResolving] = useState(false);
  return (
    <>
      <div className="wrap-anywhere flex-1">
        <p className="font-medium">{t(couldNotRun ? 'couldNotRun' : 'cause.failed_check')}</p>
        <p className="text-muted text-xs">
          <code>{subject}</code> {detail && `· ${detail}`}
        </p>
      </div>
      {mayAct && <Button onClick={() => setIsResolving(true)}>{t('resolve')}</Button>}
      {isResolving && (
        <NoteDialog
          title={t('resolveTitle')}
          description={t('resolveHint')}
          label={t('note')}
          submitLabel={t('resolveAction')}
          onSave={(note) => resolveFinding(taskId, id, note).then(() => toast.success(t('resolved')))}
          onClose={() => setIsResolving(false)}
        />
      )}
    </>
  );
}

export function AcceptedSection({ accepted }: { accepted: AcceptedFinding[] }) {
  const t = useTranslations('findings');
  return (
    <Section title={t('acceptedTitle')}>
      <ul className="flex flex-col gap-4">
        {accepted.map((finding) => (
          <li key={finding.id} className="flex items-start gap-2.5">
            <PenLine className="mt-0.5 text-muted" />
            <AcceptedFindingText finding={finding} />
          </li>
        ))}
      </ul>
    </Section>
  );
}
