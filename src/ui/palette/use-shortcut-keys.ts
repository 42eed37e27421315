import { useEffect, useEffectEvent, useRef } from 'react';
import { typeIntoNewTask } from '../shell/new-task';
import { useKeyedCommands } from './commands';
import { isApple } from './keys';
import { closeOverlay, openOverlay, typeAhead, useOverlay } from './overlay';

/** How long the first key of two waits for the second. */
const SEQUENCE_MS = 2000;

const FIELDS = 'input, textarea, select, [contenteditable]';

export function useShortcutKeys() {
  const commands = Object.values(useKeyedCommands()).flat();
  const previous = useRef({ key: '', at: 0 });

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { target, timeStamp, ctrlKey, metaKey, altKey, shiftKey } = event;
    // A browser's autofill sends events that have no key.
    if (!event.key || event.defaultPrevented || event.isComposing || event.repeat || event.key === 'Shift') return;
    if (!(target instanceof Element) || target.closest('.xterm')) return;
    const key = event.key.toLowerCase();
    const overlay = useOverlay.getState();
    // A function, since it searches the whole page, which is too slow for each key that is typed into a field.
    const isCovered = () => overlay !== null || document.querySelector('[role=dialog], [role=menu]') !== null;

    if (key === 'k' && (isApple() ? metaKey : ctrlKey) && !altKey && !shiftKey) {
      event.preventDefault();
      if (overlay === 'palette') closeOverlay();
      else if (overlay || !isCovered()) openOverlay('palette');
      return;
    }
    if (overlay === 'palette' && target === document.body && !ctrlKey && !metaKey) {
      if (typeAhead(event.key)) event.preventDefault();
      return;
    }
    if (ctrlKey || metaKey || altKey || target.closest(FIELDS) || isCovered()) return;
    if (typeIntoNewTask(event.key)) return event.preventDefault();

    const withKeys = (...pressed: string[]) => commands.find(({ keys }) => keys?.join(' ') === pressed.join(' '));
    const { key: first, at } = previous.current;
    const sequence = timeStamp - at < SEQUENCE_MS ? withKeys(first, key) : undefined;
    const command = sequence ?? withKeys(key);
    previous.current = { key: command ? '' : key, at: timeStamp };
    if (!command) return;
    event.preventDefault();
    command.run();
  });

  useEffect(() => {
    const listeners = new AbortController();
    addEventListener('keydown', (event) => onKeyDown(event), { signal: listeners.signal });
    return () => listeners.abort();
  }, []);
}
