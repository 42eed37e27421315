export const cookiePairs = (header = '') =>
  header
    .split(';')
    .map((pair) => pair.trim())
    .filter(Boolean);

/** A browser sends several of one name if they were set for different paths or domains. */
export const cookieValues = (header: string | undefined, name: string) =>
  cookiePairs(header)
    .filter((pair) => pair.startsWith(`${name}=`))
    .map((pair) => pair.slice(name.length + 1));
