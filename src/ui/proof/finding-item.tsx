import { Check } from 'lucide-react';
import { Suspense, useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Finding } from '@/domain/evidence';
import type { AcceptedFinding } from '@/domain/receipt';
import type { Task } from '@/domain/task';
import type { Verdict } from '@/domain/verdict';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import type { Look } from '../kit/badge';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { smallOnDemand } from '../kit/on-demand';
import { TimeAgo } from '../kit/time-ago';
import { toast } from '../kit/toast';
import { useAction } from '../kit/use-action';
import { withScreenMessages } from '../shell/screen-messages';
import { TestNames, testLooks } from './test-names';

const FindingEdits = smallOnDemand(() => withScreenMessages(import('./finding-edits')));

const OPEN_AT_FIRST = 3;

export const resolveFinding = async (taskId: string, findingId: string, note?: string) =>
  rememberTasks([await api.proof.resolveFinding.mutate(keyed({ taskId, findingId, note }))]);

interface FindingTextProps {
  finding: Finding;
  look?: Look;
  /** The verdict that stands above it. It is not said twice. */
  under?: Verdict;
}

/** What was found, and in which tests. */
export function FindingText({ finding, look = testLooks.failed, under }: FindingTextProps) {
  const t = useTranslations('findings');
  const { cause, subject, detail, tests } = finding;
  return (
    <div className="wrap-anywhere flex flex-col gap-1">
      <div>
        {cause !== under && <p className="font-medium">{t(`cause.${cause}`)}</p>}
        <p className="text-muted text-xs">
          <code>{subject}</code> {detail && `· ${detail}`}
        </p>
      </div>
      {tests && <TestNames list={tests} look={look} />}
    </div>
  );
}

interface OpenFindingProps {
  task: Task;
  finding: Finding;
  mayAct: boolean;
  /** Where there is little room, the edits start folded. */
  isCompact?: boolean;
}

/** A finding about files or tests, with the edits behind it and the way to accept it. */
export function OpenFinding({ task, finding, mayAct, isCompact = false }: OpenFindingProps) {
  const t = useTranslations('findings');
  const [isNoting, setIsNoting] = useState(false);
  const { id, subject, checkId, files } = finding;
  const accept = (note?: string) => resolveFinding(task.id, id, note).then(() => toast.success(t('accepted')));
  const acceptNow = useAction(() => accept());
  const isAboutFile = !checkId && finding.cause !== 'read_only_changed';
  const paths = files ?? (isAboutFile ? [subject] : []);
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-2">
      <FindingText finding={finding} under={isCompact ? task.verdict : undefined} />
      <Suspense>
        {paths.length > 0 && (
          <FindingEdits task={task} paths={paths} startsOpen={!isCompact && paths.length <= OPEN_AT_FIRST} />
        )}
      </Suspense>
      {mayAct && (
        <>
          <p className="text-muted text-xs">{t('question')}</p>
          <div className="flex flex-wrap gap-2">
            <Button icon={Check} busy={acceptNow.busy} onClick={() => acceptNow.run()}>
              {t('accept')}
            </Button>
            <Button variant="ghost" onClick={() => setIsNoting(true)}>
              {t('acceptWithNote')}
            </Button>
          </div>
        </>
      )}
      {isNoting && (
        <NoteDialog
          title={t('acceptTitle')}
          description={t('acceptHint')}
          label={t('note')}
          submitLabel={t('accept')}
          onSave={accept}
          onClose={() => setIsNoting(false)}
        />
      )}
    </div>
  );
}

export function AcceptedFindingText({ finding }: { finding: AcceptedFinding }) {
  const t = useTranslations('findings');
  const { by, at, note } = finding.acceptance;
  return (
    <div className="wrap-anywhere flex min-w-0 flex-1 flex-col gap-1">
      <FindingText finding={finding} look={testLooks.idle} />
      <p className="text-muted text-xs">
        {t('acceptedBy', { name: by?.name ?? '' })} · <TimeAgo at={at} />
      </p>
      {note && <blockquote className="whitespace-pre-wrap border-l-2 pl-2.5">{note}</blockquote>}
    </div>
  );
}
