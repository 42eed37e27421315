import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';

const NOTE = '# Added by "taskproof onboard".';

/** Our table and its subtables, up to their last key: a comment after that may be about the next table. */
const OURS =
  /(\r?\n)?# Added by "taskproof onboard"\.\r?\n\[mcp_servers\.taskproof\].*(\r?\n|$)((\s*(#.*\r?\n\s*)*)(\[mcp_servers\.taskproof\.|[^\s#[]).*(\r?\n|$))*/;

function requireValid(text: string, why: (line: number) => string) {
  try {
    parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw error instanceof TomlError ? new Error(why(error.line)) : error;
  }
}

/** Appends our table as text, so that the rest of the file keeps its comments and formatting. */
export function addToToml(original: string, server: { command: string; args: string[] }) {
  requireValid(original, (line) => `Line ${line} is not valid TOML.`);
  // What a person added to our server, such as its environment, stays.
  const { taskproof: present } = (parse(OURS.exec(original)?.[0] ?? '').mcp_servers ?? {}) as { taskproof?: object };
  const wanted = { ...present, ...server };
  if (isDeepStrictEqual({ ...present }, wanted)) return original;
  const table = `${NOTE}\n${stringify({ mcp_servers: { taskproof: wanted } }).trim()}\n`;
  const rest = removeFromToml(original);
  const edited = rest + `${rest && '\n'}${table}`.replaceAll('\n', original.includes('\r\n') ? '\r\n' : '\n');
  requireValid(edited, () => 'It has its own mcp_servers.taskproof, or mcp_servers is an inline table.');
  return edited;
}

export function removeFromToml(text: string) {
  const found = OURS.exec(text);
  if (!found) return text;
  const after = text.slice(found.index + found[0].length);
  const edited = text.slice(0, found.index) + (after && (found[1] ?? '') + after);
  requireValid(edited, () => 'Its mcp_servers.taskproof was edited. Take that table out by hand.');
  return edited;
}
