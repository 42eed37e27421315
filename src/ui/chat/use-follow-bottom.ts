import { useLayoutEffect, useRef, useState } from 'react';

const NEAR_BOTTOM_PX = 32;

/** Keeps a scroller at its end while its content grows, until the reader scrolls up. */
export function useFollowBottom() {
  const scroller = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [isFollowing, setIsFollowing] = useState(true);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !content.current) return;
    let lastTop = box.scrollTop;
    // Growing content also moves the end away, so distance alone does not mean that the reader left.
    const onScroll = () => {
      const isNearBottom = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_BOTTOM_PX;
      if (isNearBottom || box.scrollTop < lastTop) follows.current = isNearBottom;
      lastTop = box.scrollTop;
      setIsFollowing(follows.current);
    };
    const resizes = new ResizeObserver(() => {
      if (!follows.current) return;
      box.scrollTop = box.scrollHeight;
      lastTop = box.scrollTop;
    });
    resizes.observe(box);
    resizes.observe(content.current);
    box.addEventListener('scroll', onScroll, { passive: true });
    return () => {
      resizes.disconnect();
      box.removeEventListener('scroll', onScroll);
    };
  }, []);

  function jumpToBottom() {
    follows.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  return { scroller, content, isFollowing, jumpToBottom };
}
