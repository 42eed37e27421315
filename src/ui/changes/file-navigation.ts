// Moving among the changed files. They are found in the page, since each keeps its own state.
import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';

/** An element this close to its resting place counts as being there. */
const SLACK_PX = 4;
const FIELDS = 'input, textarea, select, [contenteditable], .xterm';

const scroller = () => document.querySelector<HTMLElement>('[data-changes]');
const all = (selector: string) => [...(scroller()?.querySelectorAll<HTMLElement>(selector) ?? [])];
const headingOf = (card: HTMLElement | undefined) => card?.querySelector<HTMLElement>('[data-heading]');

/** How far below its resting place an element stands. */
function distanceOf(element: HTMLElement) {
  const top =
    (scroller()?.getBoundingClientRect().top ?? 0) + Number.parseFloat(getComputedStyle(element).scrollMarginTop);
  return element.getBoundingClientRect().top - top;
}

/** The file that has the focus while it is on screen, and otherwise the one at the top. */
function currentFile() {
  const view = scroller()?.getBoundingClientRect();
  const isOnScreen = (card: HTMLElement) => {
    const { top, bottom } = card.getBoundingClientRect();
    return view !== undefined && bottom > view.top && top < view.bottom && distanceOf(card) + bottom - top > SLACK_PX;
  };
  const focused = document.activeElement?.closest<HTMLElement>('[data-changes] [data-file]');
  return focused && isOnScreen(focused) ? focused : all('[data-file]').find(isOnScreen);
}

/** The `fileKey` of the file that is being read, while `useFollowCurrentFile` is in use. */
export const useCurrentFile = create<{ key?: string }>(() => ({}));

export function useFollowCurrentFile() {
  useEffect(() => {
    const listeners = new AbortController();
    const follow = () => useCurrentFile.setState({ key: currentFile()?.dataset.file });
    for (const type of ['scroll', 'focusin'])
      addEventListener(type, follow, { capture: true, signal: listeners.signal });
    follow();
    return () => listeners.abort();
  }, []);
}

function goTo(card: HTMLElement | undefined) {
  card?.scrollIntoView();
  headingOf(card)?.focus({ preventScroll: true });
}

/** `key` is a `fileKey`. */
export function showChangedFile(key: string) {
  const card = all('[data-file]').find(({ dataset }) => dataset.file === key);
  if (headingOf(card)?.ariaExpanded === 'false') headingOf(card)?.click();
  // Once it has opened, since the last files may not reach the top before that.
  requestAnimationFrame(() => goTo(card));
}

function stepFile(step: number) {
  const cards = all('[data-file]');
  const current = currentFile();
  if (current) goTo(cards[cards.indexOf(current) + step] ?? current);
}

function stepHunk(step: number) {
  const hunks = all('[data-hunk]');
  const hunk =
    step > 0
      ? hunks.find((each) => distanceOf(each) > SLACK_PX)
      : hunks.findLast((each) => distanceOf(each) < -SLACK_PX);
  hunk?.scrollIntoView();
  hunk?.querySelector<HTMLElement>('[data-pick]')?.focus({ preventScroll: true });
}

function press(selector: string) {
  const control = currentFile()?.querySelector<HTMLElement>(selector);
  control?.focus({ preventScroll: true });
  control?.click();
}

/** The shortcut sheet lists the same keys. */
export function useChangeKeys(findFile: () => void) {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const actions: Record<string, (() => void) | undefined> = {
      j: () => stepFile(1),
      k: () => stepFile(-1),
      '.': () => stepHunk(1),
      ',': () => stepHunk(-1),
      v: () => event.repeat || press('[data-viewed]'),
      x: () => press('[data-heading]'),
      t: findFile,
    };
    const action = actions[event.key?.toLowerCase()];
    if (!action || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const isTyping = event.target instanceof Element && event.target.closest(FIELDS);
    if (isTyping || document.querySelector('[role=dialog], [role=menu]')) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listeners = new AbortController();
    addEventListener('keydown', (event) => onKeyDown(event), { signal: listeners.signal });
    return () => listeners.abort();
  }, []);
}
