import { posix } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';

const SHELLS = /^(ba|z|da)?sh$/;
const INTERPRETERS = /^((ba|z|da)?sh|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;
const WRAPPERS = /^(env|exec|time|npx|cross-env|\w+=.*)$/;
/** With one of these, what follows is code, a module, tests or a file that is only parsed. */
const RUNS_NO_SCRIPT = /^(-[cempl]|--eval|--print|--check|--test)$/;
const RECIPES: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
};
const TEST_SETTINGS = ['jest', 'mocha', 'ava', 'vitest'];

/** make and just take the first of several names, so a new file can stand in for the old one. */
export const isRecipe = (path: string) => Object.values(RECIPES).flat().includes(posix.basename(path));

const manifestSchema = z.looseObject({ scripts: z.record(z.string(), z.string()).catch({}) });

function parseManifest(text: string) {
  try {
    return manifestSchema.parse(JSON.parse(text.trim()));
  } catch {
    return manifestSchema.parse({});
  }
}

/** The commands of a shell line, near enough to find the files that they run. */
function commandsIn(line: string) {
  return line.split(/&&|\|\|?|[;\n]/).map((command) => {
    try {
      return split(command);
    } catch {
      return command.trim().split(/\s+/);
    }
  });
}

/**
 * What decides the result of these commands, besides the code under test: the `files` that they run, and the `parts`
 * of files, such as one script of a package.json. A file that a command only reads, as grep does, is neither.
 */
export async function calledScripts(
  commands: { argv: string[]; folder: string }[],
  read: (path: string) => Promise<string>,
) {
  const files = new Set<string>();
  const scriptNames = new Map<string, Set<string>>();

  async function visit(argv: string[], folder: string): Promise<void> {
    const [program = '', ...args] = argv;
    const name = posix.basename(program);
    const operands = args.filter((word) => !word.startsWith('-'));
    const add = (path: string) => files.add(posix.join(folder, path));
    if (WRAPPERS.test(program)) return visit(args, folder);
    if (program.includes('/')) add(program);
    for (const recipe of Object.hasOwn(RECIPES, name) ? (RECIPES[name] ?? []) : []) await visitRecipe(recipe, folder);
    if (SHELLS.test(name) && args.some((word) => /^-\w*c$/.test(word))) return visitLine(operands[0] ?? '', folder);
    if (PACKAGE_MANAGERS.test(name)) await visitScripts(operands, folder);
    const [script] = operands;
    if (!script || !INTERPRETERS.test(name)) return;
    const flags = args.slice(0, args.indexOf(script));
    if (SHELLS.test(name) || !flags.some((flag) => RUNS_NO_SCRIPT.test(flag))) add(script);
  }

  async function visitLine(line: string, start: string) {
    let folder = start;
    for (const command of commandsIn(line)) {
      if (command[0] === 'cd') folder = posix.join(folder, command[1] ?? '');
      else await visit(command, folder);
    }
  }

  /** Every indented line is followed, whichever target it belongs to. */
  async function visitRecipe(name: string, folder: string) {
    const path = posix.join(folder, name);
    if (files.has(path)) return;
    files.add(path);
    for (const [, line = ''] of (await read(path)).matchAll(/^[\t ]+[@-]*(.*)$/gm)) await visitLine(line, folder);
  }

  async function visitScripts([first = '', second = '']: string[], folder: string) {
    const path = posix.join(folder, 'package.json');
    const script = /^run(-script)?$/.test(first) ? second : first === 't' ? 'test' : first;
    const names = scriptNames.get(path) ?? new Set();
    if (names.has(script)) return;
    const chain = [`pre${script}`, script, `post${script}`];
    scriptNames.set(path, new Set([...names, ...chain]));
    const scripts = new Map(Object.entries(parseManifest(await read(path)).scripts));
    for (const each of chain) await visitLine(scripts.get(each) ?? '', folder);
  }

  for (const { argv, folder } of commands) await visit(argv, folder);
  const parts = [...scriptNames].map(([path, names]) => {
    const partOf = (text: string) => {
      const manifest = parseManifest(text);
      return JSON.stringify([
        [...names].map((name) => manifest.scripts[name]),
        TEST_SETTINGS.map((key) => manifest[key]),
      ]);
    };
    return [path, partOf] as const;
  });
  return { files, parts: new Map(parts) };
}
