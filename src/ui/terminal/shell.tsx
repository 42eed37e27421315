import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import { api } from '@/store/api';
import { followTerminal } from '@/store/feeds';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useErrorToast } from '../kit/use-error-text';
import { useIsTouch } from '../kit/use-media';
import { Screen } from './screen';

const CONTROL_MASK = 0x1f;
const arrows = { '←': 'D', '↓': 'B', '↑': 'A', '→': 'C' };

interface ShellProps {
  taskId: string;
  repositoryId: string;
  terminalId: string;
  isReady: boolean;
  takesFocus: boolean;
}

export function Shell({ taskId, repositoryId, terminalId, isReady, takesFocus }: ShellProps) {
  const t = useTranslations('terminal');
  const leaveHint = useTranslations('shortcuts')('leaveTerminal');
  const showError = useErrorToast();
  const isTouch = useIsTouch();
  const box = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Screen | null>(null);
  const [hasExited, setHasExited] = useState(false);
  const [holdsControl, setHoldsControl] = useState(false);

  const filter = useEffectEvent((data: string) => {
    setHoldsControl(false);
    return holdsControl && data.length === 1 ? String.fromCharCode(data.charCodeAt(0) & CONTROL_MASK) : data;
  });
  // The panel already shows that the workspace is unavailable, or that this terminal was closed.
  const onError = useEffectEvent((error: unknown) => {
    const code = serverErrorIn(error)?.code;
    if (code !== 'precondition' && code !== 'not_found') void showError(error, { id: 'terminal' });
  });

  useEffect(() => {
    if (!box.current) return;
    const created = new Screen(box.current, {
      send: (keys) => api.terminal.type.mutate({ taskId, repositoryId, terminalId, ...keys }),
      filter,
      onError,
    });
    setScreen(created);
    return () => created.dispose();
  }, [taskId, repositoryId, terminalId]);

  useEffect(() => {
    if (!screen) return;
    screen.enabled = isReady && !hasExited;
    if (!isReady || hasExited) return;
    return followTerminal({ taskId, repositoryId, terminalId }, (frame) =>
      frame.type === 'exit' ? setHasExited(true) : screen.show(frame),
    );
  }, [screen, isReady, hasExited, taskId, repositoryId, terminalId]);

  useEffect(() => {
    if (takesFocus) screen?.focus();
  }, [screen, takesFocus]);

  const restart = useAction(async () => {
    await api.terminal.restart.mutate({ taskId, repositoryId, terminalId });
    setHasExited(false);
    screen?.focus();
  });

  const key = (label: string, press: () => void, isHeld?: boolean) => (
    // Preventing the default on mouse down keeps the focus, and a phone's keyboard, with the terminal.
    <Button
      key={label}
      variant="ghost"
      aria-pressed={isHeld}
      onMouseDown={(event) => event.preventDefault()}
      onClick={press}
      className="flex-1 px-0! text-sm aria-pressed:bg-accent-wash aria-pressed:text-accent"
    >
      {label}
    </Button>
  );

  return (
    <>
      <section aria-label={t('label')} className="peer relative min-h-0 flex-1">
        <div
          ref={box}
          className="absolute inset-y-2 right-0 left-3 overflow-hidden bg-surface font-mono [&_.xterm-viewport]:bg-surface!"
        />
      </section>
      {!isTouch && (
        <p className="invisible shrink-0 px-3 pb-1 text-muted text-xs peer-focus-within:visible">{leaveHint}</p>
      )}
      {hasExited && (
        <div className="flex shrink-0 items-center justify-between border-t p-2 pl-4 text-muted">
          {t('exited')}
          <Button disabled={!isReady} busy={restart.busy} onClick={() => restart.run()} className="text-ink">
            {t('restart')}
          </Button>
        </div>
      )}
      {isTouch && !hasExited && (
        <div role="toolbar" aria-label={t('keys')} className="flex shrink-0 border-t">
          {key('Esc', () => screen?.type('\x1b'))}
          {key('Tab', () => screen?.type('\t'))}
          {key('Ctrl', () => setHoldsControl(!holdsControl), holdsControl)}
          {key('^C', () => screen?.type('\x03'))}
          {Object.entries(arrows).map(([label, letter]) => key(label, () => screen?.type(screen.arrow(letter))))}
        </div>
      )}
    </>
  );
}
