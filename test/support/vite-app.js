import { resolve } from 'node:path';
import { quote } from 'shlex';

/** What is suggested for this app. */
export const VITE_PREVIEW_COMMAND = 'npm run dev -- --host 127.0.0.1 --port $PORT --strictPort';

/** In place of an install. Every sandbox can read this checkout's packages, as it must to run Taskproof's own scripts. */
export const LINK_VITE = `mkdir -p node_modules/.bin && ln -sf ${quote(resolve('node_modules/vite/bin/vite.js'))} node_modules/.bin/vite`;

/** The content of `src/heading.js`. A new one replaces the page's heading by hot reload, and the count stays. */
export const headingModule = (text) => `export const heading = ${JSON.stringify(text)};\n`;

const FILES = {
  '.gitignore': 'node_modules\n',
  '.npmrc': 'update-notifier=false\n',
  'package.json': `${JSON.stringify({ name: 'shop', private: true, type: 'module', scripts: { dev: 'vite' } }, null, 2)}\n`,
  'index.html': `<!doctype html>
<html lang="en">
  <head>
    <meta name="viewport" content="width=device-width" />
    <title>Shop</title>
  </head>
  <body style="font-family: system-ui; margin: 2rem">
    <h1></h1>
    <button>In the cart: 0</button>
    <a href="/checkout">Check out</a>
    <script type="module" src="/src/main.js"></script>
  </body>
</html>
`,
  'src/heading.js': headingModule('The shop'),
  'src/main.js': `import { heading } from './heading.js';

function showHeading(text) {
  document.querySelector('h1').textContent = text;
}
showHeading(heading);
import.meta.hot?.accept('./heading.js', (updated) => showHeading(updated.heading));

let count = 0;
document.querySelector('button').addEventListener('click', ({ target }) => {
  target.textContent = \`In the cart: \${++count}\`;
});

document.querySelector('a').addEventListener('click', (event) => {
  event.preventDefault();
  history.pushState(null, '', event.target.href);
});
`,
};

/** Makes and registers the repository of a real Vite app, which needs no network. Returns its path. */
export async function viteRepository({ api }, scratch, { name, files, previewCommand = VITE_PREVIEW_COMMAND } = {}) {
  const path = scratch.repository({ ...FILES, ...files }, name);
  await api.project.saveRepository.mutate({ path, setupCommand: LINK_VITE, previewCommand });
  return path;
}
