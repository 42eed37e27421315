import { useEffect } from 'react';

const CONTROLS = 'button, a[href], summary, [role=menuitem], [role=option], [role=tab]';
/** How far a second tap lands from the first. */
const REACH_PX = 24;
/** How long after a tap a person may still repeat it, because nothing seemed to happen. */
const WATCH_MS = 3000;
/** How long a person needs to notice that something else is there now. */
const SHIELD_MS = 500;

interface Point {
  clientX: number;
  clientY: number;
}

const isNear = (a: Point, b: Point) =>
  Math.abs(a.clientX - b.clientX) < REACH_PX && Math.abs(a.clientY - b.clientY) < REACH_PX;

const covers = ({ left, right, top, bottom }: DOMRect, { clientX, clientY }: Point) =>
  left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;

/** A control that is held down, and where it was at first. */
interface Press {
  element: Element;
  box: DOMRect;
}

/** The finger stayed where it was, and something that arrived meanwhile moved the control. */
const wasPushedAside = ({ element, box }: Press, lifted: Point) =>
  covers(box, lifted) && !covers(element.getBoundingClientRect(), lifted);

function controlAt({ clientX, clientY }: Point, shield: Element) {
  const top = document.elementsFromPoint(clientX, clientY).find((element) => element !== shield);
  const element = top?.closest(CONTROLS) ?? null;
  return { element, label: element?.ariaLabel ?? element?.textContent };
}

function drop(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

function guardTaps(shield: HTMLElement, signal: AbortSignal) {
  let watched: { point: Point; control: ReturnType<typeof controlAt>; until: number } | null = null;
  let frame = 0;
  let isStray = false;
  let pressed: Press | null = null;

  /** Raises the shield, and says so, if the control under the last tap is no longer the one that was there. */
  function shieldIfChanged() {
    // Keep watching while the control is busy, because a slow answer is what makes a person tap again.
    if (watched?.control.element?.matches('body [aria-busy=true]')) watched.until = performance.now() + WATCH_MS;
    if (watched && performance.now() > watched.until) watched = null;
    if (!watched) return false;
    const control = controlAt(watched.point, shield);
    if (control.element === watched.control.element && control.label === watched.control.label) return false;
    watched.control = control;
    shield.style.left = `${watched.point.clientX - REACH_PX}px`;
    shield.style.top = `${watched.point.clientY - REACH_PX}px`;
    // Unlike a timer, an animation counts from the frame in which the change is shown.
    shield.animate({ visibility: ['visible', 'visible'] }, SHIELD_MS);
    return true;
  }

  function watchEachFrame() {
    cancelAnimationFrame(frame);
    shieldIfChanged();
    if (watched && !signal.aborted) frame = requestAnimationFrame(watchEachFrame);
  }

  function stopWatching() {
    watched = null;
  }

  function dropIfStray(event: Event) {
    if (isStray) drop(event);
  }

  function onPointerDown(event: PointerEvent) {
    // A busy device can take a press between a change and its frame.
    isStray = event.target === shield || (watched !== null && isNear(event, watched.point) && shieldIfChanged());
    const { element } = controlAt(event, shield);
    pressed = element && { element, box: element.getBoundingClientRect() };
    if (!isStray) stopWatching();
    dropIfStray(event);
  }

  function onClick(event: MouseEvent) {
    // A click by keyboard goes to the control that has the focus, and a new control does not inherit that.
    if (event.detail === 0) return;
    const press = pressed;
    pressed = null;
    // A click goes to whatever is there when the finger lifts, so drop it if the pressed control has gone.
    isStray ||= press?.element.isConnected === false;
    dropIfStray(event);
    if (isStray) {
      isStray = false;
      return;
    }
    if (press && wasPushedAside(press, event)) {
      drop(event);
      press.element.dispatchEvent(new MouseEvent('click', event));
      return;
    }
    const control = controlAt(event, shield);
    watched = control.element && { point: event, control, until: performance.now() + WATCH_MS };
    watchEachFrame();
  }

  function onPointerMove(event: PointerEvent) {
    if (watched && !isNear(event, watched.point)) stopWatching();
  }

  const options = { capture: true, signal };
  addEventListener('pointerdown', onPointerDown, options);
  addEventListener('mousedown', dropIfStray, options);
  addEventListener('click', onClick, options);
  addEventListener('wheel', stopWatching, { ...options, passive: true });
  addEventListener('pointermove', onPointerMove, options);
}

/**
 * Keeps a second tap from hitting whatever took the place of the control that got the first. That spot is covered by
 * an unseen shield for a moment. A control that stays as it is takes every tap, so give one a `key` if what it acts on
 * can change while its label does not. A control that moves while it is pressed still gets its click.
 */
export function StrayTapGuard() {
  useEffect(() => {
    const listeners = new AbortController();
    const shield = document.createElement('div');
    shield.className = 'pointer-events-auto invisible fixed z-100';
    shield.style.padding = `${REACH_PX}px`;
    document.body.append(shield);
    guardTaps(shield, listeners.signal);
    return () => {
      listeners.abort();
      shield.remove();
    };
  }, []);
  return null;
}
