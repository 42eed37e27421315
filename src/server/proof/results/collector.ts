import { isAbsolute, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { TestReport } from '@/domain/check';
import type { TestEvent } from '@/domain/test-events';
import type { TestResult, TestResults } from '@/domain/test-results';

export const MOST_TESTS = 100_000;
const LISTED = 20;
const TEXT_CHARACTERS = 1000;

/** Where a check ran, and what hides its secrets. */
export interface RunPlace {
  folder: string;
  mask(text: string): string;
}

/** Gathers what one source says about a run, in a form that is the same in any folder. It never drops a result. */
export class Collector {
  /** The first runner that is known to have been there. */
  runner: string | null = null;
  /** The first failure outside any test. */
  private firstFault: string | null = null;
  private unfinished = 0;
  private readonly counts = { passed: 0, failed: 0, skipped: 0 };
  private readonly tests: TestResult[] = [];
  private readonly failures: TestReport['failures'] = [];
  private readonly filesWithTests = new Set<string | null>();
  private readonly failedFiles = new Map<string, string>();

  constructor(private readonly place: RunPlace) {}

  add(event: TestEvent) {
    switch (event.type) {
      case 'runner':
        this.runner ??= this.clean(event.name);
        break;
      case 'start':
        this.unfinished++;
        break;
      case 'end':
        this.unfinished = Math.max(0, this.unfinished - 1);
        break;
      case 'test':
        this.addTest(event);
        break;
      case 'unloaded':
        if (this.failedFiles.size < MOST_TESTS)
          this.failedFiles.set(this.cleanPath(event.file), this.clean(event.message));
        break;
      case 'fault':
        this.firstFault ??= this.clean(event.message);
    }
  }

  get isCutShort() {
    return this.unfinished > 0;
  }

  get ran() {
    return this.counts.passed + this.counts.failed;
  }

  get hasFailure() {
    return this.counts.failed > 0 || this.failedFiles.size > 0 || this.firstFault !== null;
  }

  /** Whether the source has anything to say about which tests there are. */
  get isKnown() {
    return this.runner !== null || this.failedFiles.size > 0;
  }

  get isEmpty() {
    return !this.isKnown && !this.hasFailure && !this.isCutShort;
  }

  /** A file that failed although it has tests did load. */
  get fault() {
    const loaded = [...this.failedFiles].find(([file]) => this.filesWithTests.has(file));
    return this.firstFault ?? loaded?.join(': ') ?? null;
  }

  get unloaded(): TestResults['unloaded'] {
    return [...this.failedFiles]
      .filter(([file]) => !this.filesWithTests.has(file))
      .map(([file, message]) => ({ file, message }));
  }

  /** Null if there are too many tests, since a part of the list would make the others look missing. */
  results(): TestResults | null {
    const isWhole = this.tests.length === this.ran + this.counts.skipped;
    return isWhole ? { tests: this.tests, unloaded: this.unloaded } : null;
  }

  summary(): TestReport {
    const { failed, skipped } = this.counts;
    const unloaded = this.unloaded.slice(0, LISTED);
    return {
      total: this.ran + skipped,
      failed,
      skipped,
      failures: this.failures,
      ...(unloaded.length > 0 && { unloaded }),
    };
  }

  private addTest({ name, file, status, message = '' }: TestResult) {
    this.counts[status]++;
    const isListed = status === 'failed' && this.failures.length < LISTED;
    if (isListed) this.failures.push({ name: this.clean(name), message: this.clean(message) });
    if (this.tests.length >= MOST_TESTS) return;
    const test: TestResult = { name: this.clean(name), file: file === null ? null : this.cleanPath(file), status };
    if (status === 'failed') test.message = this.clean(message);
    this.tests.push(test);
    this.filesWithTests.add(test.file);
  }

  private cleanPath(path: string) {
    return this.clean(isAbsolute(path) ? relative(this.place.folder, path) || '.' : path);
  }

  /** The database takes neither NUL nor half of a surrogate pair. */
  private clean(text: string) {
    const { folder, mask } = this.place;
    return mask(stripVTControlCharacters(text).replaceAll('\0', ''))
      .replaceAll(`file://${folder}/`, '')
      .replaceAll(`${folder}/`, '')
      .replaceAll(folder, '.')
      .slice(0, TEXT_CHARACTERS)
      .toWellFormed();
  }
}
