import { useRouter } from 'next/navigation';
import { useEffect, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslations } from 'use-intl';
import { FormDialog } from '../kit/form-dialog';
import { LEAVE_EVENT } from '../shell/use-go';

/** Where a click would take this tab within the app, if anywhere. */
function destinationOf(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || opensElsewhere || link.target || link.hasAttribute('download')) return undefined;
  return link.origin === location.origin && link.href !== location.href ? link.href : undefined;
}

/** While mounted, asks before the tab closes, a link or a command is followed, or Back or Forward leaves the page. */
export function LeaveWarning({ onLeave }: { onLeave(): void }) {
  const t = useTranslations('editor');
  const router = useRouter();
  const [held, setHeld] = useState<{ proceed(): void } | null>(null);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    function holdLink(event: MouseEvent) {
      const href = destinationOf(event);
      if (!href) return;
      event.preventDefault();
      setHeld({ proceed: () => router.push(href) });
    }
    function holdCommand(event: Event) {
      event.preventDefault();
      setHeld({ proceed: () => router.push((event as CustomEvent<string>).detail) });
    }
    function holdTraversal(event: NavigateEvent) {
      if (event.navigationType !== 'traverse' || !event.cancelable) return;
      // Back within the page only closes a dialog or a step.
      if (event.destination.url === location.href) return;
      const { key } = event.destination;
      event.preventDefault();
      setHeld({ proceed: () => navigation.traverseTo(key) });
    }
    addEventListener('beforeunload', (event) => event.preventDefault(), { signal });
    addEventListener('click', holdLink, { signal, capture: true });
    addEventListener(LEAVE_EVENT, holdCommand, { signal });
    if ('navigation' in window) navigation.addEventListener('navigate', holdTraversal, { signal });
    return () => listening.abort();
  }, [router]);

  if (!held) return null;
  return (
    <FormDialog
      ignoresBack
      danger
      title={t('leaveTitle')}
      description={t('leaveHint')}
      submitLabel={t('leave')}
      action={{ busy: false, error: null }}
      onSubmit={() => {
        // Unmounts this first, or it would hold the same navigation again.
        flushSync(onLeave);
        held.proceed();
      }}
      onClose={() => setHeld(null)}
    />
  );
}
