// Stable Rust gives a test's result only as text. So what is read must add up to the totals that follow it.
import { stripVTControlCharacters } from 'node:util';
import type { TestResult } from '@/domain/test-results';
import type { Send } from './channel';
import type { OutputReader } from './wrapper';

const KEPT_CHARACTERS = 4000;
const STATUS: Record<string, TestResult['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };
const OTHER_USES = ['--no-run', '--list', '--help', '-h'];

/** The run of one test program. */
interface Section {
  announced: number;
  tests: Omit<TestResult, 'file'>[];
  totals: { passed: number; failed: number } | null;
}

/** Null unless the arguments are those of a `cargo test` that runs tests. */
export function readCargoTest(args: string[], send: Send): OutputReader | null {
  const command = args.find((arg) => !/^[+-]/.test(arg));
  if (command !== 'test' || args.some((arg) => OTHER_USES.includes(arg))) return null;
  const run = new CargoRun(send);
  return {
    args,
    printsOutput: false,
    // libtest ends a colour with a code that Node does not know.
    onOutputLine: (line) => run.readOutput(stripVTControlCharacters(line.replaceAll('\x1b(B', ''))),
    onErrorLine: (line) => run.readError(stripVTControlCharacters(line)),
    onExit: (code) => run.finish(code),
  };
}

class CargoRun {
  private readonly sections: Section[] = [];
  /** One for each test program. They come on standard error, so only their order ties them to the sections. */
  private readonly files: (string | null)[] = [];
  private readonly uncompiled = new Set<string>();
  private compilerErrors = '';
  /** Set among the failures' own output, where any line may be a test's. */
  private failure: Section['tests'][number] | 'unknown' | null = null;

  constructor(private readonly send: Send) {
    send({ type: 'start' });
  }

  readOutput(line: string) {
    const section = this.sections.at(-1);
    const announced = this.failure === null && /^running (\d+) tests?$/.exec(line)?.[1];
    if (announced) this.sections.push({ announced: Number(announced), tests: [], totals: null });
    if (announced || !section || section.totals) return;
    const totals = /^test result: \w+\. (\d+) passed; (\d+) failed;/.exec(line);
    const heading = /^---- (.+) stdout ----$/.exec(line)?.[1];
    if (totals) {
      section.totals = { passed: Number(totals[1]), failed: Number(totals[2]) };
      this.failure = null;
    } else if (heading) this.failure = section.tests.find(({ name }) => name === stableName(heading)) ?? 'unknown';
    else if (line === 'failures:' || line === 'successes:') this.failure = 'unknown';
    else if (this.failure === null) readResult(line, section);
    else if (this.failure !== 'unknown' && this.failure.status === 'failed') {
      this.failure.message = `${this.failure.message ?? ''}\n${line}`.trim().slice(0, KEPT_CHARACTERS);
    }
  }

  readError(line: string) {
    const file = /^ +Running (?:unittests )?(\S+)/.exec(line)?.[1];
    if (file?.endsWith('.rs')) this.files.push(file);
    if (/^ +Doc-tests /.test(line)) this.files.push(null);
    const uncompiled = /^error: could not compile `([^`]+)`/.exec(line)?.[1];
    if (uncompiled) this.uncompiled.add(uncompiled);
    else if (/^(error|\s+--> )/.test(line)) {
      this.compilerErrors = `${this.compilerErrors}${line}\n`.slice(0, KEPT_CHARACTERS);
    }
  }

  finish(code: number) {
    const { sections, send } = this;
    for (const file of this.uncompiled) send({ type: 'unloaded', file, message: this.compilerErrors.trim() });
    // With --quiet there are no names, and with --nocapture they can be torn. A part of the list would mislead.
    const isReadable = sections.length > 0 && sections.every((section) => !section.totals || addsUp(section));
    if (isReadable) {
      send({ type: 'runner', name: 'cargo test' });
      for (const [index, { tests }] of sections.entries()) {
        const file = this.files.length === sections.length ? (this.files[index] ?? null) : null;
        for (const test of tests) send({ type: 'test', file, ...test });
      }
    } else if (sections.some(({ tests, totals }) => totals?.failed || count(tests, 'failed') > 0)) {
      send({ type: 'fault', message: 'cargo test reported a failure.' });
    }
    if (sections.every(({ totals }) => totals)) send({ type: 'end' });
    else if (code !== 0) send({ type: 'fault', message: 'A test program crashed.' });
  }
}

/** The name of a documentation test holds its line, which any edit above it moves. */
const stableName = (name: string) => name.replace(/ \(line \d+\)| - (should panic|compile fail|compile)$/g, '');

function readResult(line: string, { tests }: Section) {
  const [, name, word = ''] = /^test (.+?) \.\.\. (ok|FAILED|ignored)\b/.exec(line) ?? [];
  const status = STATUS[word];
  if (name && status) tests.push({ name: stableName(name), status });
}

const count = (tests: Section['tests'], wanted: string) => tests.filter(({ status }) => status === wanted).length;

const addsUp = ({ announced, tests, totals }: Section) =>
  tests.length === announced && count(tests, 'passed') === totals?.passed && count(tests, 'failed') === totals.failed;
