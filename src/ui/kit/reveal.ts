/** A ref callback that scrolls an element into view when it appears. */
export function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: 'nearest' });
}
