import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslations } from 'use-intl';
import { type Look, StatusIcon } from './badge';
import { Button } from './button';
import { dismissToast, type Toast, useToasts } from './toast';

const SHOWN_MS = 4000;
const SHOWN_WITH_ACTION_MS = 10_000;

const looks: Record<Toast['kind'], Look> = {
  success: { icon: CircleCheck, tone: 'good' },
  info: { icon: Info, tone: 'neutral' },
  warning: { icon: TriangleAlert, tone: 'warn' },
  error: { icon: CircleAlert, tone: 'bad' },
};

/** Never loaded on demand, because it must be able to say that the network is gone. */
export function Toaster() {
  const t = useTranslations('common');
  const toasts = useToasts();
  return (
    // Clear of a task's header and of the bars at the bottom, whose buttons must stay within reach.
    <section
      aria-label={t('notifications')}
      aria-live="polite"
      className="pointer-events-none fixed right-4 z-50 mx-auto max-w-sm max-md:top-[calc(env(safe-area-inset-top)+6.75rem)] max-md:left-4 md:bottom-18 md:w-full"
    >
      <ol className="flex flex-col gap-2">
        {toasts.map((toast) => (
          <ToastCard key={toast.id} toast={toast} />
        ))}
      </ol>
    </section>
  );
}

/**
 * A toast with Undo often follows the removal of the focused control. Its button takes the focus then, or a keyboard
 * user would have to tab through the whole page to reach it.
 */
function takeLostFocus(button: HTMLElement | null) {
  if (document.activeElement === document.body) button?.focus({ preventScroll: true });
}

function ToastCard({ toast }: { toast: Toast }) {
  const { id, kind, title, description, action } = toast;
  const [isHeld, setIsHeld] = useState(false);
  useEffect(() => {
    if (isHeld) return;
    const timer = setTimeout(() => dismissToast(toast.id), toast.action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast, isHeld]);
  return (
    <li
      onPointerEnter={() => setIsHeld(true)}
      onPointerLeave={() => setIsHeld(false)}
      onFocus={({ target }) => setIsHeld(target.matches(':focus-visible'))}
      onBlur={() => setIsHeld(false)}
      className="flex animate-appear items-center gap-2.5 rounded-lg border border-edge bg-raised px-3.5 py-3 shadow-float has-[button]:pointer-events-auto"
    >
      <StatusIcon {...looks[kind]} />
      <div className="wrap-anywhere flex-1">
        <p className="line-clamp-6 font-medium">{title}</p>
        {description && <p className="line-clamp-3 text-muted">{description}</p>}
      </div>
      {action && (
        <Button
          ref={takeLostFocus}
          onClick={() => {
            dismissToast(id);
            action.onClick();
          }}
        >
          {action.label}
        </Button>
      )}
    </li>
  );
}
