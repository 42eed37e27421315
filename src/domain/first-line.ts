const CHARACTERS = 80;

/** The start of a message, as a title or label. It counts code points, so that no character is cut in half. */
export const firstLine = (text: string) => [...(text.trim().split('\n')[0] ?? '')].slice(0, CHARACTERS).join('');
