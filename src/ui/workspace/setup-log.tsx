import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { watchWorkspace } from '@/store/feeds';
import { useHasRole } from '../shell/me';

/** The output of the workspace's set-up, live. It can hold secrets, so a viewer gets none. */
export function useSetupLog(taskId: string) {
  const [text, setText] = useState('');
  const isMember = useHasRole('member');
  useEffect(
    () => (isMember ? watchWorkspace(taskId, (frame) => frame.type === 'setup_log' && setText(frame.text)) : undefined),
    [isMember, taskId],
  );
  return text;
}

export function SetupLog({ text }: { text: string }) {
  const t = useTranslations('workspace');
  if (!text) return null;
  // A reversed column stays scrolled to its end as it grows.
  return (
    <section
      aria-label={t('setupLog')}
      className="flex max-h-48 flex-col-reverse overflow-y-auto rounded-lg border bg-canvas px-3 py-2"
    >
      <pre className="wrap-anywhere whitespace-pre-wrap text-xs/5">{text.trimEnd()}</pre>
    </section>
  );
}
