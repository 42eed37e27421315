/** The path that someone means by what they typed into the address bar. Of a whole URL, the host is left out. */
export function pathFromTyped(typed: string) {
  const path = typed.trim().replace(/^(https?:\/\/[^/?#]*|localhost(:\d+)?(?=$|[/?#]))/i, '');
  return path.startsWith('/') ? path : `/${path}`;
}
