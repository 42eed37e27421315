/** As in .gitignore: a pattern without a slash matches at any depth, and one with a slash from the top. */
export const anywhere = (pattern: string) =>
  pattern.includes('/') ? pattern.replace(/^\.?\/|\/$/g, '') : `**/${pattern}`;
