/** Agents and programs emit NUL and halves of surrogate pairs; text and jsonb columns reject both. */
export const storableText = (text: string) => text.replaceAll('\0', '\uFFFD').toWellFormed();

export const storable = <T extends object>(value: T): T =>
  JSON.parse(JSON.stringify(value, (_key, field) => (typeof field === 'string' ? storableText(field) : field)));

/** With `…` at its end if it was cut. */
export function shortened(text: string, characters: number) {
  return storableText(text.length > characters ? `${text.slice(0, characters)}…` : text);
}
