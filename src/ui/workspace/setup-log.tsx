import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { watchWorkspace } from '@/store/feeds';
import { LogView } from '../kit/log-view';
import { useHasRole } from '../shell/me';

/** The output of the workspace's set-up, live. It can hold secrets, so a viewer gets none. */
export function useSetupLog(taskId: string) {
  const [text, setText] = useState('');
  const isMember = useHasRole('member');
  useEffect(() => {
    if (!isMember) return;
    return watchWorkspace(taskId, (frame) => {
      if (frame.type === 'setup_log') setText(frame.text);
    });
  }, [isMember, taskId]);
  return text;
}

export function SetupLog({ text }: { text: string }) {
  const t = useTranslations('workspace');
  return <LogView label={t('setupLog')} text={text} />;
}
