import clsx from 'clsx';
import { ExternalLink, Play } from 'lucide-react';
import { useState } from 'react';
import { useTranslations } from 'use-intl';
import { type ProvenPull, shortCommit } from '@/domain/intake';
import { api, keyed } from '@/store/api';
import { rememberTasks } from '@/store/runtime-store';
import { Button, buttonClass } from '../kit/button';
import { ConfirmDialog } from '../kit/confirm-dialog';
import { toast } from '../kit/toast';
import { useHasRole } from '../shell/me';

/** Reading a fork's changes, and allowing them to run. */
export function AllowanceActions({ taskId, pull }: { taskId: string; pull: ProvenPull }) {
  const t = useTranslations('allowance');
  const mayAllow = useHasRole('member');
  // A commit that is pushed while the person reads must not be allowed in place of the one that they read.
  const [readCommit, setReadCommit] = useState<string | null>(null);
  const [askedCommit, setAskedCommit] = useState<string | null>(null);

  async function allow(commit: string) {
    rememberTasks([await api.intake.allow.mutate(keyed({ taskId, commit }))]);
    setReadCommit(null);
    toast.success(t('allowed', { commit: shortCommit(commit) }));
  }

  return (
    <>
      <a
        href={pull.diffUrl}
        target="_blank"
        rel="noreferrer"
        onClick={() => setReadCommit(pull.latest.commit)}
        onAuxClick={() => setReadCommit(pull.latest.commit)}
        className={clsx(buttonClass('secondary'), 'px-3 max-md:grow')}
      >
        <ExternalLink /> {t('read')}
      </a>
      {mayAllow && (
        <Button
          key={pull.latest.commit}
          variant="primary"
          icon={Play}
          onClick={() => setAskedCommit(readCommit ?? pull.latest.commit)}
        >
          {t('allow')}
        </Button>
      )}
      {askedCommit && (
        <ConfirmDialog
          danger={false}
          title={t('confirmTitle', { commit: shortCommit(askedCommit) })}
          description={t('confirmHint', { author: pull.author })}
          submitLabel={t('confirm')}
          onConfirm={() => allow(askedCommit)}
          onClose={() => setAskedCommit(null)}
        />
      )}
    </>
  );
}
