import { usePathname, useSearchParams } from 'next/navigation';
import { useEffect, useEffectEvent } from 'react';

/**
 * Each open layer (a dialog, a file, a step's form) has a history entry at the page's own address. Closing one by its
 * button leaves that entry behind, because going back would cancel a navigation that the same button has begun. The
 * next layer reuses it, and Back and Forward pass over it.
 */
const layers: { close(): void }[] = [];

const currentEntry = () => ({ href: location.href, depth: Number(history.state?.layerDepth ?? 0) });

let lastEntry = { href: '', depth: 0 };
let afterUnwinding: (() => void) | null = null;

/** While `isOpen`, the browser's Back calls `close` and stays on the page. */
export function useCloseOnBack(isOpen: boolean, close: () => void) {
  const onBack = useEffectEvent(close);
  useEffect(() => {
    if (!isOpen) return;
    const layer = { close: () => onBack() };
    const layerDepth = layers.push(layer);
    if (currentEntry().depth < layerDepth) history.pushState({ ...history.state, layerDepth }, '');
    lastEntry = currentEntry();
    return () => {
      layers.splice(layers.indexOf(layer), 1);
    };
  }, [isOpen]);
}

/** Replaces the page's own entry in the history, and not just a layer's, so that Back cannot return to it. */
export function replacePage(replace: () => void) {
  const { depth } = currentEntry();
  if (depth === 0) return replace();
  afterUnwinding = replace;
  history.go(-depth);
}

function onTraversal(event: PopStateEvent) {
  const from = lastEntry;
  const to = currentEntry();
  lastEntry = to;
  const isSamePage = from.href === to.href;
  // The router has nothing to do between one page's layers, and might ask the server for the page again.
  if (isSamePage && to.depth !== from.depth) event.stopImmediatePropagation();
  const closing = layers.slice(isSamePage ? to.depth : 0);
  for (const layer of closing.reverse()) layer.close();
  const replace = afterUnwinding;
  afterUnwinding = null;
  if (replace) return replace();
  if (!isSamePage || closing.length > 0) return;
  if (to.depth < from.depth) history.back();
  if (to.depth > from.depth) history.forward();
}

/** Called once, by the shell. */
export function useLayerHistory() {
  const pathname = usePathname();
  const search = useSearchParams();
  // biome-ignore lint/correctness/useExhaustiveDependencies: the router's own moves raise no event
  useEffect(() => {
    lastEntry = currentEntry();
  }, [pathname, search]);
  useEffect(() => {
    addEventListener('popstate', onTraversal, { capture: true });
    return () => removeEventListener('popstate', onTraversal, { capture: true });
  }, []);
}
