// Only `go test -json` names the tests that pass. This asks for that, and prints what the command would have printed.
import type { TestResult } from '@/domain/test-results';
import type { Send } from './channel';
import type { OutputReader } from './wrapper';

const KEPT_CHARACTERS = 256 * 1024;
const STATUS: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
/** With these, it runs no tests, or prints figures that are the point of the run. */
const OTHER_USES = ['c', 'n', 'h', 'help', 'list', 'bench', 'fuzz'];

interface GoEvent {
  Action?: string;
  Package?: string;
  ImportPath?: string;
  Test?: string;
  Output?: string;
}

interface GoTest {
  name: string;
  /** Null while it runs. */
  status: TestResult['status'] | null;
  output: string;
  hasSubtests: boolean;
  /** What its latest line such as "--- PASS" says. */
  printedStatus: TestResult['status'] | null;
}

interface GoPackage {
  tests: GoTest[];
  /** With `-count`, a name runs several times. */
  latest: Map<string, GoTest>;
  output: string;
}

function parseEvent(line: string): GoEvent | null {
  try {
    return line.startsWith('{') ? JSON.parse(line) : null;
  } catch {
    return null;
  }
}

const keep = (kept: string, text: string) => (kept + text).slice(0, KEPT_CHARACTERS);
const withoutFraming = (output: string) => output.replace(/^ *--- (PASS|FAIL|SKIP): .*\n/gm, '').trim();

/** Null unless the arguments are those of a `go test` that runs tests. */
export function readGoTest(args: string[], send: Send, print: (text: string) => void): OutputReader | null {
  const position = args[0] === '-C' ? 2 : Number(args[0]?.startsWith('-C=') ?? false);
  const flags = [...(process.env.GOFLAGS ?? '').split(' '), ...args];
  const has = (name: string) => flags.some((flag) => new RegExp(`^--?(test\\.)?${name}(=(?!false)|$)`).test(flag));
  if (args[position] !== 'test' || OTHER_USES.some(has)) return null;

  // The flag must come before the packages, and after a -C.
  const next = args[position + 1];
  const cut = position + 1 + (next === '-C' ? 2 : Number(next?.startsWith('-C=') ?? false));
  const style = has('json') ? 'json' : has('v') ? 'verbose' : 'brief';
  const run = new GoRun(style, send, print);
  return {
    args: style === 'json' ? args : [...args.slice(0, cut), '-json', ...args.slice(cut)],
    printsOutput: style !== 'json',
    onOutputLine: (line) => run.readLine(line),
    onErrorLine: (line) => run.readCompilerOutput(`${line}\n`),
    onExit: (code) => run.finish(code),
  };
}

class GoRun {
  private readonly packages = new Map<string, GoPackage>();
  private readonly unbuilt = new Set<string>();
  private compilerOutput = '';
  private hasEndedPackage = false;
  private isWhole = true;

  constructor(
    private readonly style: 'json' | 'verbose' | 'brief',
    private readonly send: Send,
    private readonly print: (text: string) => void,
  ) {
    send({ type: 'runner', name: 'go test' });
    send({ type: 'start' });
  }

  readCompilerOutput(text: string) {
    this.compilerOutput = keep(this.compilerOutput, text);
  }

  readLine(line: string) {
    const event = parseEvent(line);
    if (event?.Package) {
      this.readEvent(event.Package, event);
      return;
    }
    // Before Go 1.24, a failed build is told in plain text.
    const text = event ? (event.Output ?? '') : `${line}\n`;
    if (this.style !== 'json') this.print(text);
    if (event) this.readCompilerOutput(text);
    const unbuilt = /^FAIL\s+(\S+) \[(build|setup) failed\]$/.exec(line)?.[1];
    if (unbuilt) this.unbuilt.add(unbuilt);
  }

  finish(code: number) {
    for (const file of this.unbuilt) this.send({ type: 'unloaded', file, message: this.compilerMessageOf(file) });
    const hasNothingToTest = /matched no packages|no Go files|no packages to test/.test(this.compilerOutput);
    if (code !== 0 && !this.hasEndedPackage && this.unbuilt.size === 0 && !hasNothingToTest) {
      this.send({ type: 'unloaded', file: '.', message: this.compilerOutput.trim() });
    }
    for (const [name, { output }] of [...this.packages])
      this.endPackage(name, code !== 0 && !/^ok {2}\t/m.test(output));
    if (this.isWhole) this.send({ type: 'end' });
  }

  private readEvent(name: string, { Action = '', Test, Output = '' }: GoEvent) {
    const goPackage: GoPackage = this.packages.get(name) ?? { tests: [], latest: new Map(), output: '' };
    this.packages.set(name, goPackage);
    if (this.style === 'verbose') this.print(Output);
    const status = Object.hasOwn(STATUS, Action) ? STATUS[Action] : undefined;
    if (Test && Action === 'run') beginTest(goPackage, Test);
    // Go 1.19 takes any printed "--- PASS" for a result, and files the package's own end under an unfinished test.
    const test = Test && !/^(ok {2}|FAIL)\t/.test(Output) ? goPackage.latest.get(Test) : undefined;
    if (test) {
      if (!Output.startsWith('=== ')) test.output = keep(test.output, Output);
      const [, word = '', subject] = /--- (PASS|FAIL|SKIP): (\S+) \(/.exec(Output) ?? [];
      if (subject === test.name) test.printedStatus = STATUS[word.toLowerCase()] ?? null;
      if (status && test.printedStatus && test.status !== 'failed') test.status = status;
    } else if (!Test && status) this.endPackage(name, status === 'failed');
    else goPackage.output = (goPackage.output + Output).slice(-KEPT_CHARACTERS);
  }

  private endPackage(file: string, hasFailed: boolean) {
    const { tests, output } = this.packages.get(file) ?? { tests: [], output: '' };
    this.packages.delete(file);
    this.hasEndedPackage = true;
    for (const test of tests.filter(({ status }) => status === null)) {
      // Go 1.19 misses a result that does not begin its line. Any other such test crashed, hung, or made the program exit.
      test.status = test.printedStatus ?? (hasFailed ? 'failed' : null);
      if (!test.status) this.isWhole = false;
    }
    const failed = tests.filter(({ status }) => status === 'failed');
    if (this.style === 'brief') {
      for (const test of failed) this.print(resultLineFirst(test.output));
      this.print(hasFailed ? output : (/^(ok {2}|\? {3})?\t.*\n(?![\s\S])/m.exec(output)?.[0] ?? ''));
    }

    for (const { name, status, output: printed, hasSubtests } of tests) {
      if (hasSubtests || !status) continue;
      this.send({ type: 'test', name, file, status, ...(status === 'failed' && { message: withoutFraming(printed) }) });
    }
    if (!hasFailed && failed.length === 0) return;
    if (/\[(build|setup) failed\]$/m.test(output) && tests.length === 0) this.unbuilt.add(file);
    else if (tests.length === 0) this.send({ type: 'unloaded', file, message: output.trim() });
    else if (failed.every(({ hasSubtests }) => hasSubtests)) {
      const [parent] = failed;
      this.send({ type: 'fault', message: `${parent?.name ?? file}: ${withoutFraming(parent?.output ?? output)}` });
    }
  }

  /** The compiler heads the errors of each package with its name. It may be an imported package that failed. */
  private compilerMessageOf(name: string) {
    const sections = this.compilerOutput.split(/^# /m);
    const own = sections.find((section) => section.split(/\s/, 1)[0] === name);
    return (own?.slice(own.indexOf('\n')) ?? this.compilerOutput).trim();
  }
}

function beginTest({ tests, latest }: GoPackage, name: string) {
  const test: GoTest = { name, status: null, output: '', hasSubtests: false, printedStatus: null };
  tests.push(test);
  latest.set(name, test);
  // A subtest's own name may hold slashes.
  for (let end = name.lastIndexOf('/'); end > 0; end = name.lastIndexOf('/', end - 1)) {
    const parent = latest.get(name.slice(0, end));
    if (parent?.status === null) parent.hasSubtests = true;
  }
}

/** Without -v, Go prints a failed test's name above its log. */
function resultLineFirst(output: string) {
  const line = /^ *--- FAIL: .*\n/m.exec(output)?.[0] ?? '';
  return line + output.replace(line, '');
}
