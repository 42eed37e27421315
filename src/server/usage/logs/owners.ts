const FIRST_SLOTS = 2 ** 12;

/** Which log has counted each mark. A `Map` would box every mark, and take several times as long. */
export class Owners {
  private marks = new Float64Array(FIRST_SLOTS);
  /** Logs are numbered from 1, and 0 is a free slot. */
  private logs = new Uint32Array(FIRST_SLOTS);
  private size = 0;
  private readonly numbers = new Map<string, number>();

  take(key: string, marks: Float64Array) {
    const log = this.numberOf(key);
    while ((this.size + marks.length) * 2 > this.marks.length) this.grow();
    for (const mark of marks) this.put(mark, log);
  }

  /** Tells whether a log other than this one has counted a mark. */
  besides(key: string) {
    const own = this.numberOf(key);
    return (mark: number) => (this.logs[this.slotOf(mark)] || own) !== own;
  }

  private numberOf(key: string) {
    const number = this.numbers.get(key) ?? this.numbers.size + 1;
    this.numbers.set(key, number);
    return number;
  }

  /** A mark is a hash already, so its low bits pick the slot. */
  private slotOf(mark: number) {
    const mask = this.marks.length - 1;
    let slot = mark & mask;
    while (this.logs[slot] && this.marks[slot] !== mark) slot = (slot + 1) & mask;
    return slot;
  }

  private put(mark: number, log: number) {
    const slot = this.slotOf(mark);
    if (!this.logs[slot]) this.size++;
    this.marks[slot] = mark;
    this.logs[slot] = log;
  }

  private grow() {
    const { marks, logs } = this;
    this.marks = new Float64Array(marks.length * 2);
    this.logs = new Uint32Array(marks.length * 2);
    this.size = 0;
    for (let slot = 0; slot < logs.length; slot++) {
      const log = logs[slot];
      if (log) this.put(marks[slot] ?? 0, log);
    }
  }
}
