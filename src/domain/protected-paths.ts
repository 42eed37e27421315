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
