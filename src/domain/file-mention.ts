/** `@path` names a workspace file in a message; a path with spaces goes in double quotes. */
export const formatMention = (path: string) => (/\s/.test(path) ? `@"${path}"` : `@${path}`);

export function mentionedPaths(text: string): string[] {
  const matches = text.matchAll(/(?:^|\s)@(?:"([^"\n]+)"|(\S*[^\s.,;:!?]))/g);
  return [...new Set(Array.from(matches, ([, quoted, bare]) => quoted ?? bare ?? ''))];
}
