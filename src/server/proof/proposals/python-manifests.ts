// What pyproject.toml, setup.cfg, setup.py and tox.ini say that a project needs.
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
import type { Folder } from './folder';

const strings = z.array(z.string()).catch([]);
const table = z.record(z.string(), z.unknown()).catch({});
const optional = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).optional().catch(undefined);
const groupEntry = z.union([z.string(), z.object({ 'include-group': z.string() })]);

const pyprojectSchema = z.object({
  project: optional({
    name: z.string().catch(''),
    dependencies: strings,
    'optional-dependencies': z.record(z.string(), strings).catch({}),
  }),
  'dependency-groups': z.record(z.string(), z.array(groupEntry).catch([])).catch({}),
  tool: optional({
    poetry: optional({ dependencies: table, group: table, extras: table }),
    uv: optional({ workspace: optional({}) }),
    setuptools: optional({
      'package-dir': optional({ '': z.string() }),
      packages: optional({ find: optional({ where: strings }) }),
    }),
  }),
});
export type Pyproject = z.infer<typeof pyprojectSchema>;

export const readPyproject = async (folder: Folder) =>
  (await folder.parse('pyproject.toml', (text) => pyprojectSchema.parse(parseToml(text)))) ?? pyprojectSchema.parse({});

/** Python compares the names of packages, extras and groups in this form. */
export const normalName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

/** A named list of requirements: a project's own, or one of its extras or groups. */
export interface RequirementList {
  kind: 'main' | 'extra' | 'group';
  name: string;
  /** As lines of a requirements file. */
  lines: string[];
  /** The names of the groups that a group includes. */
  includes?: string[];
  /** Where pyproject.toml has it. */
  keys?: string[];
}

export function listsOfPyproject({ project, 'dependency-groups': groups }: Pyproject): RequirementList[] {
  const main = project ? [project.dependencies] : [];
  return [
    ...main.map((lines): RequirementList => ({ kind: 'main', name: '', lines, keys: ['project', 'dependencies'] })),
    ...Object.entries(project?.['optional-dependencies'] ?? {}).map(
      ([name, lines]): RequirementList => ({
        kind: 'extra',
        name,
        lines,
        keys: ['project', 'optional-dependencies', name],
      }),
    ),
    ...Object.entries(groups).map(
      ([name, entries]): RequirementList => ({
        kind: 'group',
        name,
        lines: entries.filter((entry) => typeof entry === 'string'),
        includes: entries.flatMap((entry) => (typeof entry === 'string' ? [] : entry['include-group'])),
        keys: ['dependency-groups', name],
      }),
    ),
  ];
}

export const withoutComment = (line: string) => line.replace(/(^|\s)#.*/, '').trim();

/** The lines of each value, by section and key, as Python's configparser reads them. */
function parseIni(text: string) {
  const sections = new Map<string, Map<string, string[]>>();
  let section = new Map<string, string[]>();
  let value: string[] = [];
  for (const line of text.split('\n')) {
    const content = withoutComment(line);
    if (content === '' || content.startsWith(';')) continue;
    const [, title] = /^\[(.+)\]/.exec(line) ?? [];
    const [, key, first] = /^([^\s=:][^=:]*)[=:](.*)/.exec(content) ?? [];
    if (title) {
      section = new Map();
      sections.set(title.toLowerCase(), section);
    } else if (/^\s/.test(line)) {
      value.push(content);
    } else if (key) {
      value = first?.trim() ? [first.trim()] : [];
      section.set(key.trim().toLowerCase().replaceAll('-', '_'), value);
    }
  }
  return sections;
}

export async function readSetupCfg(folder: Folder) {
  const sections = parseIni(await folder.text('setup.cfg'));
  const options = sections.get('options');
  // `file: a.txt, b.txt` names requirements files.
  const expand = (lines: string[] = []) =>
    lines.flatMap((line) =>
      line.startsWith('file:')
        ? line
            .slice('file:'.length)
            .split(',')
            .map((name) => `-r ${name.trim()}`)
        : line,
    );
  const lists: RequirementList[] = [
    { kind: 'main', name: '', lines: expand(options?.get('install_requires')) },
    { kind: 'extra', name: 'test', lines: expand(options?.get('tests_require')) },
    ...[...(sections.get('options.extras_require') ?? [])].map(
      ([name, lines]): RequirementList => ({ kind: 'extra', name, lines: expand(lines) }),
    ),
  ];
  return {
    name: sections.get('metadata')?.get('name')?.[0],
    sourceFolder: options?.get('package_dir')?.flatMap((line) => /^=\s*(.+)/.exec(line)?.[1] ?? [])[0],
    lists: lists.filter(({ lines }) => lines.length > 0),
  };
}

const PYTHON_STRING = /"[^"\n]*"|'[^'\n]*'/g;
/** `name = [...]` or `"name": [...]`, where the list holds only strings and comments. */
const NAMED_LIST = /["']?\b([\w-]{1,50})["']?\s*[=:]\s*\[((?:"[^"\n]*"|'[^'\n]*'|#.*\n|[\s,])*)\]/g;

/** setup.py is a program, and must not run before a person accepts. So only lists that are written out are found. */
export async function listsOfSetupPy(folder: Folder) {
  const found = [...(await folder.text('setup.py')).matchAll(NAMED_LIST)];
  return found.flatMap(([, name = '', items = '']): RequirementList[] => {
    const code = items.split('\n').map(withoutComment).join('\n');
    const lines = (code.match(PYTHON_STRING) ?? []).map((literal) => literal.slice(1, -1));
    if (/^(install_requires|requires|requirements|required)$/i.test(name)) return [{ kind: 'main', name: '', lines }];
    if (/^(tests?|testing)(_(requires?|requirements|deps))?$/i.test(name))
      return [{ kind: 'extra', name: 'test', lines }];
    return /^dev$/i.test(name) ? [{ kind: 'extra', name, lines }] : [];
  });
}

/** What every environment of tox gets. Lines for only some of them, such as `py38: mock`, are left out. */
export async function linesOfTox(folder: Folder) {
  const environment = parseIni(await folder.text('tox.ini')).get('testenv');
  const unconditional = (key: string) =>
    (environment?.get(key) ?? [])
      .map((line) => line.replace(/\{(toxinidir|tox_root)\}\/?/, ''))
      .filter((line) => !/[{}]|^[\w.,!-]+\s*:\s/.test(line));
  return [...unconditional('deps'), ...unconditional('extras').map((extras) => `.[${extras}]`)];
}
