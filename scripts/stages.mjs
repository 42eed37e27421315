// Runs the named stages in order, up to the first that fails, and prints how long each took.
// It runs before the dependencies are installed, so it can use none of them.
import { spawnSync } from 'node:child_process';
import { appendFileSync, readFileSync } from 'node:fs';

/** Playwright matches this against a test's project, file, title and tags, in that order. */
const SLOW_BROWSER_TESTS = '@slow( |$)|^ *desktop .*@slow-on-desktop';

const stages = {
  install: 'node scripts/install.mjs',
  lint: 'npm run --silent lint',
  types: 'npm run --silent typecheck',
  unit: 'npm run --silent test:unit',
  build: 'npm run --silent build',
  server: `npm run --silent test:server -- --project releases --tagsFilter='!slow'`,
  'server-slow': 'npm run --silent test:server -- --tagsFilter=slow',
  browser: `THEMES=alternate npm run --silent test:e2e -- --grep-invert '@gitea|${SLOW_BROWSER_TESTS}'`,
  'browser-slow': `npm run --silent test:e2e -- --grep '${SLOW_BROWSER_TESTS}'`,
  screens: 'npm run --silent test:screens',
  'browser-other-device': 'DEVICES=other npm run --silent test:e2e',
  package: 'npm run --silent test:package',
  'package-from-git': 'FROM=git npm run --silent test:package',
  postgres: 'npm run --silent test:postgres -- --tagsFilter=postgres',
  'postgres-all': 'npm run --silent test:postgres',
  'runners-smoke': 'RUNNERS=mocha@11 npm run --silent test:runners',
  runners: 'npm run --silent test:runners',
  'faults-smoke': 'FAULTS=short npm run --silent test:faults -- --tagsFilter=smoke',
  faults: 'npm run --silent test:faults',
  'hosts-smoke':
    'node scripts/build.mjs --server && node scripts/podman.mjs && npx vitest run --project hosts everywhere --tagsFilter=smoke',
  hosts: 'npm run --silent test:hosts',
  'agents-smoke': 'AGENTS=claude npm run --silent test:agents -- --tagsFilter=smoke',
  agents: 'npm run --silent test:agents',
  'forges-smoke':
    'npm run --silent test:forge -- --tagsFilter=smoke && npm run --silent test:loop -- --tagsFilter=smoke',
  'forges-gitea': 'node scripts/gitea.mjs && FORGE=gitea npm run --silent test:forge',
  'forges-github':
    'node test/forges/support/stand-ins/github/fetch-description.mjs && FORGE=github CHECK_STAND_INS=1 npm run --silent test:forge',
  'forges-gitlab': 'FORGE=gitlab CHECK_STAND_INS=1 npm run --silent test:forge',
  'forges-loop': 'npm run --silent test:loop',
  'forges-browser': 'npm run --silent build && node scripts/chromium.mjs && npx playwright test --grep @gitea',
  forges: 'npm run --silent test:forges',
};

/** A caller that runs this several times names a file here, and each table then holds the earlier stages too. */
const { STAGE_TIMES } = process.env;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;

function printTimes(times) {
  const total = { name: 'total', seconds: times.reduce((sum, { seconds }) => sum + seconds, 0) };
  console.log('');
  for (const { name, seconds, hasFailed } of [...times, total])
    console.log(`${name.padEnd(22)}${clock(seconds).padStart(6)}${hasFailed ? '  failed' : ''}`);
}

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(stages, name));
if (unknown) {
  console.error(`There is no stage "${unknown}". There are: ${Object.keys(stages).join(', ')}.`);
  process.exit(2);
}

const earlier = STAGE_TIMES ? readFileSync(STAGE_TIMES, 'utf8').split('\n').filter(Boolean) : [];
const times = earlier.map((line) => JSON.parse(line));
for (const name of asked) {
  console.log(`\n▶ ${name}: ${stages[name]}`);
  const began = performance.now();
  const { status } = spawnSync(stages[name], { shell: true, stdio: 'inherit' });
  const time = { name, seconds: Math.round((performance.now() - began) / 1000), hasFailed: status !== 0 };
  times.push(time);
  if (STAGE_TIMES) appendFileSync(STAGE_TIMES, `${JSON.stringify(time)}\n`);
  if (time.hasFailed) {
    process.exitCode = 1;
    break;
  }
}
printTimes(times);
