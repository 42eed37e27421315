import { posix } from 'node:path';
import { split } from 'shlex';
import { z } from 'zod';
import { INSTALL_SCRIPTS } from './runner-settings';

const SHELLS = /^(ba|z|da)?sh$/;
const INTERPRETERS = /^((ba|z|da)?sh|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php)$/;
const PACKAGE_MANAGERS = /^(npm|pnpm|yarn|bun)$/;
/** Yarn installs when it is given no command. */
const INSTALLS = /^(ci|i|install|)$/;
/** Programs that run the rest of their command line, and those that do so after `run` or `exec`. */
const WRAPPERS = /^(if|then|else|do|env|exec|time|timeout|nice|npx|bunx|cross-env|xvfb-run)$/;
const LAUNCHERS = /^((uv|poetry|pipenv) run|(bundle|npm|pnpm|yarn) exec)$/;
const ASSIGNMENT = /^\w+=/;
/** The flags with which make, just and package managers work in another folder. */
const FOLDER_FLAG = /^(-C|--directory|--prefix|--cwd|--dir)(?:=(.*))?$/;
/** An interpreter's flags whose value is the next word, which is then not the script. */
const TAKES_VALUE = /^(-[rWX]|-[a-z]*o|--require|--import|--loader)$/;
/** With one of these, what follows is code, a module, tests or a file that is only parsed. */
const RUNS_NO_SCRIPT = /^(-[cempl]|--eval|--print|--check|--test)$/;
const RECIPES: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
};
/** Any program's flags whose value is a file of settings, or one that it loads first. */
const LOADS_FILE = /^--(?:config|require|import|env-file(?:-if-exists)?|setupFiles\w*|globalSetup)(?:=(.+))?$/;
/** With these, a package manager runs a script in other packages. */
const IN_WORKSPACES = /^(-r|-w|-ws|-F|--recursive|--workspaces?|--filter|workspaces?)(=|$)/;
const MONOREPO_TOOLS = /^(turbo|lerna|nx)$/;
/** These run the scripts that they are given, by name or by a pattern. */
const SCRIPT_RUNNERS = /^(npm-run-all|run-s|run-p)$/;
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

/** Without a wrapper's own flags and durations, as in `timeout -k 5 60s`. */
function wrappedCommand(args: string[]) {
  const start = args.findIndex((word) => !/^(-|[\d.]+[smhd]?$)/.test(word));
  return start < 0 ? [] : args.slice(start);
}

/** The folder that a command names for itself, and its other arguments. */
function splitFolder(args: string[]) {
  const index = args.findIndex((word) => FOLDER_FLAG.test(word));
  if (index < 0) return { subfolder: '', rest: args };
  const inline = FOLDER_FLAG.exec(args[index] ?? '')?.[2];
  return { subfolder: inline ?? args[index + 1] ?? '', rest: args.toSpliced(index, inline === undefined ? 2 : 1) };
}

const operandsOf = (args: string[]) => args.filter((word) => !word.startsWith('-'));

/** A shell script that tests also runs the work itself. Only what shares a folder with it, below the top, is its part. */
const belongsTo = (caller: string, path: string) =>
  caller.includes('/') && path.startsWith(`${posix.dirname(caller)}/`);

function loadedFiles(args: string[]) {
  const values = args.flatMap((word, index) => {
    const flag = LOADS_FILE.exec(word);
    return flag ? (flag[1] ?? args[index + 1] ?? []) : [];
  });
  return values.filter((value) => value.includes('.'));
}

/** The script that an interpreter is given, after any modules that it is told to load first. */
function scriptsOf(interpreter: string, args: string[]) {
  const words = /^(deno|bun)$/.test(interpreter) && args[0] === 'run' ? args.slice(1) : args;
  const index = words.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.test(words[at - 1] ?? ''));
  const flags = index < 0 ? words : words.slice(0, index);
  const preloaded = flags.filter((word) => !word.startsWith('-') && word.includes('.'));
  const runsScript = SHELLS.test(interpreter) || !flags.some((flag) => RUNS_NO_SCRIPT.test(flag));
  return runsScript && index >= 0 ? [...preloaded, ...words.slice(index, index + 1)] : preloaded;
}

/**
 * What decides the result of these commands, besides the code under test: the `files` that they run, and the `parts`
 * of files, such as one script of a package.json. A file that a command only reads, as grep does, is neither.
 * `manifests` are the package.json files to look at if a command runs a script in every package.
 */
export async function calledScripts(
  commands: { argv: string[]; folder: string }[],
  read: (path: string) => Promise<string>,
  manifests: string[] = [],
) {
  const files = new Set<string>();
  const followed = new Set<string>();
  const scriptNames = new Map<string, Set<string>>();

  /** `caller` is the shell script that the command stands in, if any. */
  async function visit(argv: string[], folder: string, caller?: string): Promise<void> {
    const [program = '', ...args] = argv;
    const name = posix.basename(program);
    const add = async (file: string, isShellScript = false) => {
      const path = posix.join(folder, file);
      if (!caller || belongsTo(caller, path)) await visitFile(path, folder, isShellScript);
    };
    if (ASSIGNMENT.test(program)) return visit(args, folder, caller);
    if (program.includes('/') && !program.startsWith('/')) await add(program);
    if (WRAPPERS.test(name)) return visit(wrappedCommand(args), folder, caller);
    if (LAUNCHERS.test(`${name} ${args[0]}`)) return visit(wrappedCommand(args.slice(1)), folder, caller);
    const lineAt = SHELLS.test(name) ? args.findIndex((word) => /^-\w*c$/.test(word)) : -1;
    if (lineAt >= 0) return visitLine(operandsOf(args.slice(lineAt))[0] ?? '', folder, caller);

    const { subfolder, rest } = splitFolder(args);
    const place = posix.join(folder, subfolder);
    for (const recipe of Object.hasOwn(RECIPES, name) ? (RECIPES[name] ?? []) : []) await visitRecipe(recipe, place);
    if (PACKAGE_MANAGERS.test(name)) await visitScripts(operandsOf(rest), place);
    if (INTERPRETERS.test(name)) for (const script of scriptsOf(name, args)) await add(script, SHELLS.test(name));
    if (/^(source|\.)$/.test(program) && args[0]) await add(args[0], true);
    if (name === 'node' && args[0] === '--run') await visitScripts(['run', args[1] ?? ''], folder);
    if (SCRIPT_RUNNERS.test(name)) await visitMatchingScripts(operandsOf(args), folder);
    if (MONOREPO_TOOLS.test(name) || (PACKAGE_MANAGERS.test(name) && args.some((word) => IN_WORKSPACES.test(word)))) {
      // Any of its words may be the script.
      for (const manifest of manifests) await visitMatchingScripts(operandsOf(args), posix.dirname(manifest));
    }
    for (const file of loadedFiles(args)) files.add(posix.join(folder, file));
  }

  /** A shell script is followed into what it runs. */
  async function visitFile(path: string, folder: string, isShellScript: boolean) {
    files.add(path);
    if (followed.has(path) || /^(\.\.|\/)/.test(path)) return;
    followed.add(path);
    const text = await read(path);
    if (!isShellScript && !/^#!.*\b(ba|z|da)?sh\b/.test(text)) return;
    const besideIt = posix.relative(`/${folder}`, `/${posix.dirname(path)}`) || '.';
    const lines = text.replace(/^[ \t]*#.*/gm, '').replace(/\$\(dirname "?\$0"?\)/g, () => besideIt);
    await visitLine(lines, folder, path);
  }

  async function visitMatchingScripts(patterns: string[], folder: string) {
    const starts = patterns.map((pattern) => pattern.split('*'));
    for (const script of Object.keys(parseManifest(await read(posix.join(folder, 'package.json'))).scripts)) {
      const matches = starts.some(([start = '', rest]) =>
        rest === undefined ? script === start : script.startsWith(start),
      );
      if (matches) await visitScripts(['run', script], folder);
    }
  }

  async function visitLine(line: string, start: string, caller?: string) {
    let folder = start;
    for (const command of commandsIn(line)) {
      if (command[0] === 'cd') folder = posix.join(folder, command[1] ?? '');
      else await visit(command, folder, caller);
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
    const chain = INSTALLS.test(first) ? [script, ...INSTALL_SCRIPTS] : [`pre${script}`, script, `post${script}`];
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
