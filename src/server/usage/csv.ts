import { stringify } from 'csv-stringify/sync';

/** Titles and names are people's text, which a spreadsheet must not run as a formula or split into cells. */
export const toCsv = (rows: (string | number | null | undefined)[][]) =>
  stringify(rows, { escape_formulas: true, quoted_match: /[;\t\r]/ });
