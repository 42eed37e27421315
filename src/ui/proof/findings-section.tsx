import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { Finding } from '@/domain/evidence';
import { isActive, type Task } from '@/domain/task';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { StatusIcon } from '../kit/badge';
import { Button } from '../kit/button';
import { NoteDialog } from '../kit/note-dialog';
import { Section } from '../kit/section';
import { toast } from '../kit/toast';
import { outcomeLooks } from '../task/axes';
import { isRefused } from '../task/is-refused';
import { SendFailureButton } from './send-failure-button';

export function FindingsSection({ task, findings, mayAct }: { task: Task; findings: Finding[]; mayAct: boolean }) {
  const t = useTranslations('findings');
  const [resolvingId, setResolvingId] = useState<string | null>(null);
  // The banner of a refused move has this button already.
  const maySend = mayAct && isActive(task.state) && !isRefused(task);
  return (
    <Section title={t('title')} aside={maySend && <SendFailureButton task={task} />}>
      <ul className="flex flex-col gap-2">
        {findings.map(({ id, cause, subject, detail }) => (
          <li key={id} className="flex items-start gap-2.5">
            <StatusIcon {...outcomeLooks.finding} className="mt-0.5" />
            <div className="wrap-anywhere flex-1">
              <p className="font-medium">{t(`cause.${cause}`)}</p>
              <p className="text-muted text-xs">
                <code>{subject}</code> {detail && `· ${detail}`}
              </p>
            </div>
            {mayAct && <Button onClick={() => setResolvingId(id)}>{t('resolve')}</Button>}
          </li>
        ))}
      </ul>
      {resolvingId && (
        <NoteDialog
          title={t('resolveTitle')}
          description={t('resolveHint')}
          label={t('note')}
          submitLabel={t('resolveAction')}
          onSave={async (note) => {
            const input = keyed({ taskId: task.id, findingId: resolvingId, note });
            rememberTasks([await api.proof.resolveFinding.mutate(input)]);
            toast.success(t('resolved'));
          }}
          onClose={() => setResolvingId(null)}
        />
      )}
    </Section>
  );
}
