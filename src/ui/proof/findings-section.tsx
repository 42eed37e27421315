import { PenLine } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { EvidenceOf, Finding } from '@/domain/evidence';
import type { AcceptedFinding, Receipt } from '@/domain/receipt';
import type { Task } from '@/domain/task';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { Section } from '../kit/section';
import { toast } from '../kit/toast';
import { isRefused } from '../task/is-refused';
import { verdictLooks } from '../task/verdict-badge';
import { AcceptedFindingText, OpenFinding, resolveFinding } from './finding-item';
import { RunDetails } from './run-details';
import { SendFailureButton, takesFixes } from './send-failure-button';

type CheckRun = EvidenceOf<'check'>;

interface FindingsProps {
  task: Task;
  receipt: Receipt;
  mayAct: boolean;
}

export function FindingsSection({ task, receipt, mayAct }: FindingsProps) {
  const t = useTranslations('findings');
  // The banner of a refused move has this button already.
  const maySend = mayAct && takesFixes(task) && !isRefused(task);
  return (
    <Section title={t('title')} aside={maySend && <SendFailureButton task={task} />}>
      <FindingList task={task} receipt={receipt} mayAct={mayAct} />
    </Section>
  );
}

export function FindingList({ task, receipt, mayAct }: FindingsProps) {
  const runs = [...receipt.checks.map(({ result }) => result), ...receipt.evidence];
  const runOf = ({ id }: Finding) => runs.find((run): run is CheckRun => run?.id === id && run.kind === 'check');
  return (
    <ul className="flex flex-col gap-4">
      {receipt.findings.map((finding) => (
        <li key={finding.id} className="flex items-start gap-2.5">
          <StatusIcon
            {...verdictLooks[runOf(finding)?.status === 'error' ? 'could_not_run' : 'finding']}
            className="mt-0.5"
          />
          {finding.cause === 'failed_check' ? (
            <UnpassedCheck taskId={task.id} finding={finding} run={runOf(finding)} mayAct={mayAct} />
          ) : (
            <OpenFinding task={task} finding={finding} mayAct={mayAct} />
          )}
        </li>
      ))}
    </ul>
  );
}

interface UnpassedCheckProps {
  taskId: string;
  finding: Finding;
  run: CheckRun | undefined;
  mayAct: boolean;
}

/**
 * Nobody can accept this one: resolving it only takes it off the list. A CI job need have no row among the checks, so its
 * log is here.
 */
function UnpassedCheck({ taskId, finding: { id, subject, detail }, run, mayAct }: UnpassedCheckProps) {
  const t = useTranslations('findings');
  const ci = useTranslations('ciFinding');
  const [isResolving, setIsResolving] = useState(false);
  const couldNotRun = run?.status === 'error';
  const job = run?.forgeRunId === undefined ? null : run;
  const ownTitle = t(couldNotRun ? 'couldNotRun' : 'cause.failed_check');
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-2">
      <div className="flex items-start gap-2.5">
        <div className="wrap-anywhere flex-1">
          <p className="font-medium">{job ? ci(couldNotRun ? 'error' : 'failed') : ownTitle}</p>
          <p className="text-muted text-xs">
            <code>{subject}</code> {detail && `· ${detail}`}
          </p>
        </div>
        {mayAct && <Button onClick={() => setIsResolving(true)}>{t('resolve')}</Button>}
      </div>
      {job && <RunDetails taskId={taskId} run={job} />}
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
    </div>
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
