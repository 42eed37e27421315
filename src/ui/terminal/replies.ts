const ESCAPE = '\x1b';

/** What xterm sends back when a program asks about the terminal (CSI reports, OSC, DCS), as opposed to a key. */
export const isTerminalReply = (data: string) =>
  data.startsWith(ESCAPE) && /^(\[[?>]?[\d;]*(\$y|[cnRt])$|[\]P].)/.test(data.slice(1));
