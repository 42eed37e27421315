const LISTED_WARNINGS = 200;

/** A file can hold tens of thousands of unknown keys. */
export const capped = (warnings: string[]) =>
  warnings.length > LISTED_WARNINGS
    ? [...warnings.slice(0, LISTED_WARNINGS), `And ${warnings.length - LISTED_WARNINGS} more warnings.`]
    : warnings;
