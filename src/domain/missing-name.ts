/** How runners and compilers say that a name or a file is not there. */
const MISSING_NAME = [
  /(\w+)\)? is not a (?:function|constructor)/,
  /does not provide an export named '(\w+)'/,
  /Named export '(\w+)' not found/,
  /[Pp]roperty [`"](\w+)[`"] (?:does not exist|is not defined)/,
  /Cannot find module '(?:[^']*\/)?([\w-]+)[.\w]*'/,
  /(?:has no|does not have the) attribute '(\w+)'/,
  /cannot import name '(\w+)'/,
  /No module named '(?:\w+\.)*(\w+)'/,
  /undefined: (?:\w+\.)?(\w+)/,
  /(?:cannot find \w+|unresolved import) `(?:\w+::)*(\w+)`/,
  /symbol: +\w+ (\w+)/,
];

export const missingNameIn = (message = '') =>
  MISSING_NAME.map((pattern) => pattern.exec(message)?.[1]).find((name) => name !== undefined);

/** Whether a description names it as code: before a bracket, or in backticks. `name` is one that `missingNameIn` gave. */
export const isNamedAsCode = (description: string, name: string) =>
  new RegExp(`\\b${name}\\(|\`[\\w./]*\\b${name}\\b[\\w./]*\``).test(description);
