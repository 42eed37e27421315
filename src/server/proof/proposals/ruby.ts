import { join } from 'shlex';
import { type Folder, outermost } from './folder';
import { checkIn, hideFolders, leavingNoLock, type Project, wouldAddLock } from './project';

const LOCK = 'Gemfile.lock';
const LOAD_TESTS = 'Dir["test/**/{*_test,test_*}.rb"].sort.each { |file| require "./#{file}" }';

function testCommand(folder: Folder) {
  if (folder.matching(/^spec\/.*_spec\.rb$/).length > 0) return { name: 'rspec', argv: ['rspec'] };
  if (folder.matching(/^test\/(.*_test|(.*\/)?test_(?!helper).*)\.rb$/).length === 0) return null;
  if (folder.has('bin/rails')) return { name: 'rails test', argv: ['rails', 'test'] };
  if (folder.has('Rakefile')) return { name: 'rake test', argv: ['rake', 'test'] };
  return { name: 'Ruby tests', argv: ['ruby', '-Ilib', '-Itest', '-e', LOAD_TESTS] };
}

async function describeBundle(folder: Folder): Promise<Project> {
  const addsLock = await wouldAddLock(folder, LOCK);
  const install = folder.has(LOCK) ? 'BUNDLE_FROZEN=true bundle install' : 'bundle install';
  // Settings that are committed must stay as they are.
  const placeGems = folder.has('.bundle/config')
    ? await hideFolders(folder, ['vendor/bundle'])
    : [...(await hideFolders(folder, ['.bundle'])), 'bundle config set --local path .bundle'];
  const test = testCommand(folder);
  const argv = ['bundle', 'exec', ...(test?.argv ?? [])];
  return {
    ecosystem: 'ruby',
    tool: 'Bundler',
    folder,
    setUp: [...placeGems, addsLock ? leavingNoLock(LOCK, install) : install],
    checks: test ? [checkIn(folder, test.name, addsLock ? leavingNoLock(LOCK, join(argv)) : argv)] : [],
  };
}

export const detectRuby = (top: Folder) => Promise.all(outermost(top.foldersWith(/^Gemfile$/)).map(describeBundle));
