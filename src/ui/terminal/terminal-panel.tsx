import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useTranslations } from 'use-intl';
import { serverErrorIn } from '@/domain/api-error';
import type { Task } from '@/domain/task';
import { api } from '@/store/api';
import { followTerminal } from '@/store/feeds';
import { Button } from '../kit/button';
import { useAction } from '../kit/use-action';
import { useErrorToast } from '../kit/use-error-text';
import { useIsTouch } from '../kit/use-media';
import { useRepositoryPicker } from '../workspace/repository-picker';
import { WorkspaceGate } from '../workspace/workspace-gate';
import { Screen } from './screen';

const CONTROL_MASK = 0x1f;
const arrows = { '←': 'D', '↓': 'B', '↑': 'A', '→': 'C' };

export default function TerminalPanel({ task }: { task: Task }) {
  const { repositoryId, picker } = useRepositoryPicker(task);
  return (
    <WorkspaceGate task={task}>
      {(isReady) => (
        <>
          {picker && <div className="flex min-h-11 shrink-0 items-center border-b px-2">{picker}</div>}
          <Shell key={repositoryId} taskId={task.id} repositoryId={repositoryId} isReady={isReady} />
        </>
      )}
    </WorkspaceGate>
  );
}

function Shell({ taskId, repositoryId, isReady }: { taskId: string; repositoryId: string; isReady: boolean }) {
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
  // A `precondition` error means that the workspace is unavailable, which `WorkspaceGate` already shows.
  const onError = useEffectEvent((error: unknown) => {
    if (serverErrorIn(error)?.code !== 'precondition') void showError(error, { id: 'terminal' });
  });

  useEffect(() => {
    if (!box.current) return;
    const created = new Screen(box.current, {
      send: (keys) => api.terminal.type.mutate({ taskId, repositoryId, ...keys }),
      filter,
      onError,
    });
    setScreen(created);
    return () => created.dispose();
  }, [taskId, repositoryId]);

  useEffect(() => {
    if (!screen) return;
    screen.enabled = isReady && !hasExited;
    if (!isReady || hasExited) return;
    return followTerminal({ taskId, repositoryId }, (frame) =>
      frame.type === 'exit' ? setHasExited(true) : screen.show(frame),
    );
  }, [screen, isReady, hasExited, taskId, repositoryId]);

  const restart = useAction(async () => {
    await api.terminal.restart.mutate({ taskId, repositoryId });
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
