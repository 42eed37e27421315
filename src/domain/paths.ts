/** Whether a path is the folder itself, or lies inside it. It follows no link. */
export const isWithin = (folder: string, path: string) => `${path}/`.startsWith(`${folder}/`);

/** As in .gitignore: a pattern without a slash matches at any depth, and one with a slash from the top. */
export const ignorePatternAsGlob = (pattern: string) =>
  pattern.includes('/') ? pattern.replace(/^\.?\/|\/$/g, '') : `**/${pattern}`;

const NAMED_PATHS = 20;

/** Paths for an error message, one a line. */
export const listPaths = (paths: string[]) =>
  [
    ...paths.slice(0, NAMED_PATHS),
    ...(paths.length > NAMED_PATHS ? [`and ${paths.length - NAMED_PATHS} more`] : []),
  ].join('\n');
