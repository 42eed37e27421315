/** Files that decide which tests run and how. A repository's settings can replace the list. */
export const defaultProtectedPaths = [
  '{jest,vitest,playwright,cypress,ava}.{config,workspace,setup}.*',
  'karma.conf.*',
  '.mocharc*',
  '.npmrc',
  '.yarnrc*',
  'bunfig.toml',
  'conftest.py',
  'pytest.ini',
  'tox.ini',
  'noxfile.py',
  '.rspec',
  'phpunit.xml*',
  'nextest.toml',
  '.github/workflows',
  '.gitlab-ci.yml',
];

/** Files that stand in for a test tool, or that one loads unasked. They are protected wherever a command is a check. */
export const toolPaths = [
  'node_modules',
  '.venv',
  'site-packages',
  '.pnpmfile.cjs',
  '.pnp.*',
  '/patches/*.patch',
  'post-checkout',
  'binding.gyp',
  '{site,user}customize.py',
  '*.pth',
  '*.{dist,egg}-info',
  '{pytest,_pytest,unittest,pluggy}.py',
  '{,src/}{pytest,_pytest,unittest,pluggy}/__init__.py',
  '{.pytest.ini,pytest.toml,.pytest.toml}',
  '**/.cargo/config{,.toml}',
];
