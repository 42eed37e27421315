import { z } from 'zod';
import type { Repositories } from '@/host/host';

const SCRIPTS = ['test', 'lint', 'typecheck', 'check', 'build'];
const LOCK_FILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };
const BY_MANIFEST = {
  'Cargo.toml': ['cargo', 'test'],
  'go.mod': ['go', 'test', './...'],
  'pom.xml': ['mvn', '--batch-mode', 'test'],
  gradlew: ['./gradlew', 'test'],
  'pytest.ini': ['pytest'],
  'mix.exs': ['mix', 'test'],
};

const scriptsIn = z.object({ scripts: z.record(z.string(), z.string()) });

/** Commands that the repository's committed manifests point to. None of them runs until a person adds it. */
export async function suggestChecks(repositories: Repositories, repository: string) {
  const files = (await repositories.listCommitted(repository, 'HEAD', '')) ?? [];
  const names = files.map(({ name }) => name);
  const read = async (name: string) => {
    const blob = files.find((file) => file.name === name)?.blob;
    return blob ? new TextDecoder().decode(await repositories.readBlob(repository, blob)) : '';
  };
  const manager = Object.entries(LOCK_FILES).find(([name]) => names.includes(name))?.[1] ?? 'npm';
  const { scripts } = await read('package.json')
    .then((text) => scriptsIn.parse(JSON.parse(text.trim())))
    .catch(() => scriptsIn.parse({ scripts: {} }));
  const makefile = await read('Makefile');

  return [
    ...SCRIPTS.filter((name) => scripts[name] && !scripts[name].includes('no test specified')).map((name) =>
      name === 'test' && manager !== 'bun' ? [manager, name] : [manager, 'run', name],
    ),
    ...Object.entries(BY_MANIFEST).flatMap(([name, argv]) => (names.includes(name) ? [argv] : [])),
    ...(!names.includes('pytest.ini') && (await read('pyproject.toml')).includes('pytest') ? [['pytest']] : []),
    ...SCRIPTS.filter((name) => new RegExp(`^${name}:`, 'm').test(makefile)).map((name) => ['make', name]),
  ];
}
