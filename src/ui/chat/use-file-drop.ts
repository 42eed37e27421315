import { type RefObject, useEffect, useEffectEvent, useState } from 'react';

/** Takes the files that are dropped anywhere on the dialog or page around an element. True while some are held over it. */
export function useFileDrop(element: RefObject<HTMLElement | null>, onDrop: (files: File[]) => void) {
  const [isOver, setIsOver] = useState(false);
  const drop = useEffectEvent(onDrop);
  useEffect(() => {
    const area = element.current?.closest<HTMLElement>('[role=dialog], main');
    const listening = new AbortController();
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        setIsOver(type === 'dragover');
        if (type === 'drop') drop([...event.dataTransfer.files]);
      };
      area?.addEventListener(type, listener, { signal: listening.signal });
    }
    return () => listening.abort();
  }, [element]);
  return isOver;
}
