import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { subjectOf } from '@/domain/check';
import { checkInput } from '@/domain/proof-input';
import { detectProjects, setUpOf } from './detect';

async function detect(files) {
  const read = async (path) => Buffer.from(files[path]);
  const { projects, checks, ...rest } = await detectProjects({ paths: Object.keys(files), read });
  const lines = checks.map((check) => (check.argv[0] === 'sh' ? check.argv[2] : subjectOf(check)));
  return { setUp: projects.map(setUpOf).join(' && '), checks: lines, specs: checks, ...rest };
}

const IGNORED = { '.gitignore': 'node_modules/\n/target\n.venv\n.yarn/*\n.pnp.*\n.gradle\nbuild/\n' };
const manifest = (fields) => JSON.stringify({ scripts: { test: 'vitest' }, ...fields });
const NODE = { 'package.json': manifest() };
const PYTHON_TEST = { 'tests/test_cart.py': '' };
const PYTEST = 'PYTHONDONTWRITEBYTECODE=1 .venv/bin/python -m pytest';

test.each([
  [{ ...NODE, 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [NODE, 'npm install --no-package-lock', 'npm test'],
  [{ ...NODE, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ ...NODE, 'yarn.lock': '# yarn lockfile v1' }, 'yarn install --frozen-lockfile', 'yarn test'],
  [{ ...NODE, 'yarn.lock': '__metadata:' }, 'YARN_ENABLE_GLOBAL_CACHE=false yarn install --immutable', 'yarn test'],
  [{ ...NODE, 'bun.lock': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [
    { 'package.json': manifest({ packageManager: 'pnpm@10.0.0' }), 'package-lock.json': '' },
    'pnpm install --no-lockfile',
    'pnpm test',
  ],
  [
    { ...PYTHON_TEST, 'uv.lock': 'name = "pytest"', 'pyproject.toml': '[dependency-groups]\nci = ["pytest"]' },
    'uv sync --frozen --no-install-workspace --group ci',
    PYTEST,
  ],
  [
    { ...PYTHON_TEST, 'poetry.lock': 'name = "pytest"', 'pyproject.toml': '[tool.poetry.group.test.dependencies]' },
    expect.stringMatching(/IN_PROJECT=true poetry install --no-root --no-interaction --with test$/),
    PYTEST,
  ],
  [
    { 'Cargo.toml': '[workspace]', 'Cargo.lock': '', 'a/Cargo.toml': '' },
    'cargo fetch --locked',
    'cargo test --workspace --locked --no-fail-fast',
  ],
  [{ 'Cargo.toml': '' }, expect.stringContaining('rm -f Cargo.lock'), expect.stringContaining('rm -f Cargo.lock')],
  [{ 'go.mod': '', 'cart/cart_test.go': '' }, 'go mod download', 'go test ./...'],
  [
    { Gemfile: '', 'Gemfile.lock': '', 'spec/cart_spec.rb': '' },
    expect.stringMatching(/path \.bundle &&\nBUNDLE_FROZEN=true bundle install$/),
    'bundle exec rspec',
  ],
  [
    { 'pom.xml': '', mvnw: '', 'src/test/A.java': '' },
    expect.stringMatching(/^\.\/mvnw .*go-offline$/),
    './mvnw --batch-mode test',
  ],
  [
    { 'build.gradle.kts': '', 'src/test/A.kt': '' },
    'gradle --no-daemon --quiet dependencies',
    'gradle --no-daemon --continue test',
  ],
  [{ Makefile: 'test: all\n\t./run' }, '', 'make test'],
])('%j is set up and tested', async (files, setUp, check) => {
  expect(await detect({ ...IGNORED, ...files })).toMatchObject({
    setUp,
    checks: [check],
    missingTests: [],
    unreadable: [],
  });
});

test.each([
  ['', true],
  ['node_modules\r\n', false],
  ['**/node_modules/\n', false],
  ['/node_modules\n', true],
  ['node_modules\n!node_modules\n', true],
  ['# node_modules\n', true],
])('with the .gitignore %j, hiding a workspace’s node_modules is %s', async (rules, hides) => {
  const { setUp, checks } = await detect({
    '.gitignore': rules,
    'package.json': JSON.stringify({ workspaces: ['packages/*'] }),
    'packages/a/package.json': manifest(),
  });
  expect([setUp.includes('/.gitignore'), setUp.match(/npm install/g).length, checks]).toEqual([
    hides,
    1,
    ['cd packages/a && npm test'],
  ]);
});

describe('pip', () => {
  const installed = async (files) =>
    /pip install (.*) \|\|/.exec((await detect({ ...PYTHON_TEST, ...files })).setUp)[1];

  test.each([
    [{}, 'pytest'],
    [{ 'pytest.ini': '', 'requirements.txt': 'flask' }, '-r requirements.txt pytest'],
    [{ 'requirements.txt': Buffer.from('\uFEFFpytest==8.0\r\n', 'utf16le') }, '-r requirements.txt'],
    [
      { 'requirements/test.txt': '-r base.txt', 'requirements/base.txt': 'PyTest', 'requirements/dev.txt': 'ruff' },
      '-r requirements/base.txt -r requirements/test.txt',
    ],
    [{ 'requirements.txt': 'a==1 \\\n --hash=sha256:0' }, '-r requirements.txt && .venv/bin/pip install pytest'],
    [
      {
        'setup.cfg': '[options]\ninstall_requires =\n  a>=1 # why\n[options.extras_require]\nall = b\n',
        'requirements-dev.txt': '-e .[all]\npytest',
      },
      "'a>=1' pytest b",
    ],
    [
      {
        'setup.py':
          'setup(install_requires=[\n"a[x]", # "no"\n], extras_require={"testing": ["pytest"], "docs": ["b"]})',
      },
      "'a[x]' pytest",
    ],
    [{ 'tox.ini': '[testenv]\ndeps =\n  pytest\n  py38: mock\n  -r{toxinidir}/ci.txt\n', 'ci.txt': 'a' }, 'pytest a'],
    [
      {
        'pyproject.toml':
          '[project]\nname = "My_Shop"\n[project.optional-dependencies]\ntest = ["my-shop[cli]", "pytest"]\ncli = ["click"]',
      },
      '-r .venv/requirements.txt pytest',
    ],
    [{ 'pyproject.toml': '[dependency-groups]\ndev = [{include-group = "dev"}, "a"]' }, 'a pytest'],
  ])('%j installs %s, and never the project itself', async (files, expected) => {
    expect(await installed(files)).toBe(expected);
  });

  test('a manifest’s text stays one word', async () => {
    expect(await installed({ 'setup.cfg': '[options]\ninstall_requires = a; $(touch x)' })).toBe(
      "'a; $(touch x)' pytest",
    );
  });
});

test.each([
  [{ 'src/shop/cart.py': '' }, '$PWD/src:'],
  [{ 'pyproject.toml': '[tool.setuptools.packages.find]\nwhere = ["lib"]' }, '$PWD/lib:'],
  [{ 'pyproject.toml': '[tool.uv.workspace]', 'libs/a/pyproject.toml': '', 'libs/a/src/a.py': '' }, '$PWD/libs/a/src:'],
])('with %j, pytest imports from the checkout', async (files, path) => {
  expect((await detect({ ...PYTHON_TEST, ...files })).checks).toEqual([`PYTHONPATH=${path}$PYTHONPATH ${PYTEST}`]);
});

test('several projects are each set up in their folder, but no sample and none without tests', async () => {
  const { setUp, checks } = await detect({
    ...IGNORED,
    'web app/package.json': manifest(),
    'site/package.json': '{}',
    'examples/a/package.json': manifest(),
    'pyproject.toml': '[tool.ruff]',
    'api/requirements.txt': '',
    'api/app_test.py': '',
    'go.mod': '',
    'a_test.go': '',
  });
  expect(setUp).toMatch(/^\(cd 'web app' && npm install[^)]*\) && \(cd api && python3 .*\) && go mod download$/s);
  expect(checks).toEqual(["cd 'web app' && npm test", `cd api && ${PYTEST}`, 'go test ./...']);
});

test.each([
  [{ 'README.md': '' }, ['unknown']],
  [{ 'package.json': manifest({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) }, ['node']],
  [{ 'pyproject.toml': '', 'go.mod': '' }, ['python', 'go']],
])('%j lacks tests', async (files, missingTests) => {
  expect(await detect(files)).toMatchObject({ checks: [], missingTests });
});

test('a manifest that cannot be read is named, and the rest is still found', async () => {
  const { unreadable, checks } = await detect({ ...PYTHON_TEST, 'package.json': '[]', 'pyproject.toml': '[project' });
  expect([unreadable.map(({ path }) => path), checks]).toEqual([['package.json', 'pyproject.toml'], [PYTEST]]);
});

test('any manifests give valid checks, and the same ones with a BOM and CRLF', () => {
  const names = [
    'package.json',
    'pyproject.toml',
    'setup.cfg',
    'setup.py',
    'tox.ini',
    'requirements.txt',
    '.gitignore',
    'pnpm-workspace.yaml',
  ];
  const known = [
    '[options]',
    '[testenv]',
    '[project]',
    'deps =',
    'install_requires = ["a"]',
    '  b',
    '-r requirements.txt',
    '-e .[a]',
    manifest(),
  ];
  const lines = fc.array(fc.oneof(fc.constantFrom(...known), fc.string()), { maxLength: 5 });
  return fc.assert(
    fc.asyncProperty(fc.dictionary(fc.constantFrom(...names), lines), async (files) => {
      const saved = async (start, newline) => {
        const texts = Object.entries(files).map(([name, its]) => [name, start + its.join(newline)]);
        return detect({ ...PYTHON_TEST, ...Object.fromEntries(texts) });
      };
      const clean = await saved('', '\n');
      expect(clean.specs.map((spec) => checkInput.parse(spec))).toEqual(clean.specs);
      expect(await saved('\uFEFF', '\r\n')).toEqual(clean);
    }),
  );
});
