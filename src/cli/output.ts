import { stripVTControlCharacters } from 'node:util';

/** Strips control characters, so that an agent's or a user's text cannot send commands to the terminal. */
export const printable = (text: string) => stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, '');

export function print<Result>({ json }: { json?: boolean }, result: Result, describe: (result: Result) => string) {
  console.log(json ? JSON.stringify(result) : printable(describe(result)));
}

export const oneLine = (text: string) => text.replace(/\s+/g, ' ');

export function columns(rows: string[][]) {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const line = (row: string[]) => row.map((cell, column) => oneLine(cell).padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}
