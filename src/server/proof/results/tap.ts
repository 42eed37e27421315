import { LineSplitter } from '@/common/line-splitter';
import { SUITE_SEPARATOR } from '@/domain/test-events';
import type { TestResult } from '@/domain/test-results';
import type { Collector } from './collector';

const SUBTEST_INDENT = 4;
const DEEPEST = 20;
const LINE_CHARACTERS = 12_000;

const MAY_BE_TAP = /^\s*(ok|not ok|1\.\.|#|---|TAP|Bail)/i;
const POINT = /^(not )?ok(?: +\d+)?(?: +-)?(?: (.*))?$/;
const DIRECTIVE = /(?:^|\s)# *(?:(skip\S*|todo\b)|time=)/i;

/** Reads TAP out of a program's standard output, as that arrives. It takes a version line, or a plan, to be TAP. */
export class TapReader {
  private readonly lines = new LineSplitter((line) => this.readLine(line));
  private hasVersion = false;
  private planned: number | null = null;
  private points = 0;
  private hasBailedOut = false;
  /** By depth, the names that `# Subtest:` lines have announced. */
  private readonly announced: string[] = [];
  private lastDepth = 0;
  /** The last test, which waits for the diagnostics that may follow it. */
  private pending: TestResult | null = null;
  private isAfterPoint = false;
  /** The indentation of the YAML block that is being read. */
  private yamlIndent: number | null = null;

  constructor(private readonly collector: Collector) {}

  write(text: string) {
    this.lines.write(text);
  }

  /** Returns whether the output was TAP. */
  end() {
    this.lines.end();
    this.flush();
    const isPlanned = this.planned === 0 || (this.planned !== null && this.points > 0);
    if (!this.hasVersion && !isPlanned) return false;
    this.collector.add({ type: 'runner', name: 'The test runner' });
    this.collector.add({ type: 'start' });
    if (this.planned === this.points && !this.hasBailedOut) this.collector.add({ type: 'end' });
    return true;
  }

  private readLine(whole: string) {
    // Most output is not TAP, and there may be millions of lines of it.
    if (this.yamlIndent === null && !MAY_BE_TAP.test(whole)) return;
    const line = whole.slice(0, LINE_CHARACTERS).replace(/^\uFEFF/, '');
    const text = line.trim();
    if (!text) return;
    const indent = line.length - line.trimStart().length;
    if (this.readYaml(text, indent)) return;
    this.isAfterPoint = false;
    const depth = indent / SUBTEST_INDENT;
    if (!Number.isInteger(depth) || depth > DEEPEST) return;

    const point = POINT.exec(text);
    const plan = depth === 0 ? /^1\.\.(\d+)(?: *#.*)?$/.exec(text) : null;
    if (point) this.readPoint(depth, Boolean(point[1]), point[2] ?? '');
    else if (plan) this.planned = (this.planned ?? 0) + Number(plan[1]);
    else if (text.startsWith('# Subtest: ')) this.announced[depth] = text.slice('# Subtest: '.length);
    else if (/^Bail out!/i.test(text)) this.hasBailedOut = true;
    else if (text.startsWith('# ')) this.addToMessage(text.slice(2));
    else if (depth === 0 && /^TAP version \d+$/i.test(text)) this.hasVersion = true;
  }

  /** Returns whether the line belongs to a test's YAML block. */
  private readYaml(text: string, indent: number) {
    if (this.isAfterPoint && text === '---' && indent > 0) {
      this.isAfterPoint = false;
      this.yamlIndent = indent;
      return true;
    }
    if (this.yamlIndent === null) return false;
    const isInside = indent >= this.yamlIndent;
    if (!isInside || (text === '...' && indent === this.yamlIndent)) {
      this.yamlIndent = null;
      this.flush();
    } else this.addToMessage(text);
    return isInside;
  }

  private readPoint(depth: number, isNotOk: boolean, description: string) {
    this.flush();
    const directive = DIRECTIVE.exec(description);
    const ownName = description
      .slice(0, directive?.index)
      .trim()
      .replace(/\\([#\\])/g, '$1');
    const name = [...this.announced.slice(0, depth).filter(Boolean), ownName].join(SUITE_SEPARATOR);
    const excuse = directive?.[1]?.toLowerCase();
    const hasFailed = isNotOk && excuse !== 'todo';
    // A suite's own line follows those of its tests.
    if (depth >= this.lastDepth)
      this.pending = { name, file: null, status: hasFailed ? 'failed' : excuse ? 'skipped' : 'passed' };
    else if (hasFailed) this.collector.add({ type: 'fault', message: name });
    if (depth === 0) this.points++;
    this.announced.splice(depth);
    this.lastDepth = depth;
    this.isAfterPoint = true;
  }

  private addToMessage(text: string) {
    if (this.pending?.status !== 'failed') return;
    const { message } = this.pending;
    if (!message) this.pending.message = text;
    else if (message.length < LINE_CHARACTERS) this.pending.message = `${message}\n${text}`;
  }

  private flush() {
    if (this.pending) this.collector.add({ type: 'test', ...this.pending });
    this.pending = null;
  }
}
