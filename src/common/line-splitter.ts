const LINE_CHARACTERS = 256 * 1024;

/** Turns pieces of text into lines, without their LF or CRLF. Of a very long line, only the beginning is kept. */
export class LineSplitter {
  private begun = '';

  constructor(private readonly onLine: (line: string) => void) {}

  write(text: string) {
    const pieces = text.split('\n');
    const unfinished = pieces.pop() ?? '';
    for (const piece of pieces) {
      this.keep(piece);
      this.flush();
    }
    this.keep(unfinished);
  }

  end() {
    if (this.begun) this.flush();
  }

  private keep(piece: string) {
    this.begun += piece.slice(0, LINE_CHARACTERS - this.begun.length);
  }

  private flush() {
    const line = this.begun;
    this.begun = '';
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
