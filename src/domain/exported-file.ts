/** Next exports one page for all tasks, and one for all workflows, under the id _. `__next.*` files are the list's. */
const itemPath = /^\/(tasks|workflows)\/(?!__next\.)[^/.]+/;

/** The file of Next's static export that answers a URL's path. One without an extension names a page. */
export function exportedFile(path: string) {
  const file = path.replace(itemPath, '/$1/_').replace(/\/$/, '') || '/index';
  return /[^/]\.[^/]*$/.test(file) ? file : `${file}.html`;
}
