/** Every task has the same prerendered shell, as has every workflow. `__next.*` files belong to the list's page. */
const itemPath = /^\/(tasks|workflows)\/(?!__next\.)[^/.]+/;

/** The exported file that answers a path. One without an extension names a page. */
export function exportedFile(path: string) {
  const file = path.replace(itemPath, '/$1/_').replace(/\/$/, '') || '/index';
  return /[^/]\.[^/]*$/.test(file) ? file : `${file}.html`;
}
