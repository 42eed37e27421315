import { expect, test } from 'vitest';
import { suggestPreviewCommand } from './preview-command';

const FLAGS = '--host 127.0.0.1 --port $PORT';
const VITE = `${FLAGS} --strictPort`;

const withScripts = (scripts: Record<string, string>) => JSON.stringify({ scripts }, null, 2);

test.each<[Record<string, string>, string | null]>([
  [{ 'package.json': withScripts({ dev: 'vite' }) }, `npm run dev -- ${VITE}`],
  [{ 'package.json': `\uFEFF${withScripts({ dev: 'vite' }).replaceAll('\n', '\r\n')}` }, `npm run dev -- ${VITE}`],
  [
    { 'package.json': withScripts({ dev: 'tsc && cross-env A=b vite --open' }), 'yarn.lock': '' },
    `yarn run dev ${VITE}`,
  ],
  [{ 'package.json': withScripts({ dev: 'next dev --turbo' }) }, 'npm run dev -- --hostname 127.0.0.1 --port $PORT'],
  [{ 'package.json': withScripts({ start: 'ng serve' }) }, `npm run start -- ${FLAGS}`],
  [{ 'package.json': withScripts({ start: 'react-scripts start' }) }, 'npm run start'],
  [
    {
      'package.json': withScripts({ dev: 'turbo dev' }),
      'pnpm-lock.yaml': '',
      'apps/my web/package.json': withScripts({ dev: 'vite' }),
    },
    `cd 'apps/my web' && pnpm run dev ${VITE}`,
  ],
  [
    { 'package.json': withScripts({ dev: 'vite & node api.js' }), 'index.html': '', 'vite.config.ts': '' },
    `npx --no -- vite ${VITE}`,
  ],
  [{ 'package.json': withScripts({ start: 'node ./app.js' }), 'app.js': 'listen(process.env.PORT)' }, 'npm run start'],
  [{ 'manage.py': '' }, 'PATH="$PWD/.venv/bin:$PATH" python3 manage.py runserver 127.0.0.1:$PORT'],
  [{ 'index.html': '' }, 'python3 -m http.server --bind 127.0.0.1 $PORT'],
  // None of these would listen on the port that it is given.
  [{ 'package.json': withScripts({ start: 'node app.js' }), 'app.js': 'listen(3000)' }, null],
  [{ 'package.json': withScripts({ start: 'PORT=4000 react-scripts start' }) }, null],
  [{ 'package.json': withScripts({ dev: 'vite build --watch', start: 'vitest' }) }, null],
  [{ 'package.json': '{"scripts": ' }, null],
  [{}, null],
])('%j suggests %j', async (files, command) => {
  const read = async (path: string) => Buffer.from(files[path] ?? '');
  expect(await suggestPreviewCommand({ paths: Object.keys(files), read })).toBe(command);
});
