import { useLayoutEffect, useRef, useState } from 'react';

const NEAR_BOTTOM_PX = 32;
/** How long after a gesture a slow device may report the scroll that it caused. */
const GESTURE_MS = 1000;
const UPWARD_KEYS = ['ArrowUp', 'PageUp', 'Home'];

const isAtEnd = (box: Element) => box.scrollHeight - box.clientHeight - box.scrollTop < NEAR_BOTTOM_PX;

/** Keeps a scroller at its end while its content grows, until the reader scrolls up. */
export function useFollowBottom({ isPaused }: { isPaused: boolean }) {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [isFollowing, setIsFollowing] = useState(true);

  // While it is paused, it only tells whether the scroller is at its end. It goes on from wherever that then is.
  const paused = useRef(isPaused);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (box && paused.current) follows.current = isAtEnd(box);
    paused.current = isPaused;
    setIsFollowing(follows.current);
  }, [isPaused]);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !content.current) return;
    const measure = () => ({ top: box.scrollTop, range: box.scrollHeight - box.clientHeight });
    let last = measure();
    let gestureUntil = 0;

    const notePlace = () => {
      last = measure();
      follows.current = isAtEnd(box);
      setIsFollowing(follows.current);
    };
    const pin = () => {
      if (paused.current) return notePlace();
      if (follows.current) box.scrollTop = box.scrollHeight;
      last = measure();
    };
    const onScroll = () => {
      if (paused.current) return notePlace();
      const { top, range } = measure();
      // The browser and the virtualiser also scroll up, when content changes size. That is not the reader leaving.
      const isByReader = range === last.range || performance.now() < gestureUntil;
      if (isAtEnd(box)) follows.current = true;
      else if (top < last.top && isByReader) follows.current = false;
      else if (top < last.top) pin();
      last = measure();
      setIsFollowing(follows.current);
    };
    const noteGesture = () => {
      gestureUntil = performance.now() + GESTURE_MS;
    };

    const resizes = new ResizeObserver(pin);
    resizes.observe(box);
    resizes.observe(content.current);
    const listeners = new AbortController();
    const options = { passive: true, signal: listeners.signal };
    box.addEventListener('scroll', onScroll, options);
    box.addEventListener('touchmove', noteGesture, options);
    box.addEventListener(
      'wheel',
      ({ deltaY }) => {
        if (deltaY < 0) noteGesture();
      },
      options,
    );
    box.addEventListener(
      'keydown',
      ({ key }) => {
        if (UPWARD_KEYS.includes(key)) noteGesture();
      },
      options,
    );
    // A press on the scroller itself is one on its scrollbar.
    box.addEventListener(
      'pointerdown',
      ({ target }) => {
        if (target === box) noteGesture();
      },
      options,
    );
    return () => {
      resizes.disconnect();
      listeners.abort();
    };
  }, []);

  function jumpToBottom() {
    follows.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  return { scroller, content, isFollowing, jumpToBottom };
}
