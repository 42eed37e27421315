/** A ref for something that has just appeared, perhaps beyond the edge of the screen. */
export const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });
