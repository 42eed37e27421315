/** A file that an agent's reply names. The path is as written: absolute, or relative to somewhere in the workspace. */
export interface FileReference {
  path: string;
  line: number | null;
}

/** `:12`, `:12:5`, `:12-20`, `#L12`, `#L12C5` or `#L12-L20`. A range counts as its first line. */
const LINE = String.raw`(?::|#L)([1-9]\d{0,6})(?:[:C]\d+)?(?:[-–]L?\d+(?:[:C]\d+)?)?`;
const ENDS_IN_LINE = new RegExp(`${LINE}$`);
const WORD_IN_PROSE = new RegExp(String.raw`[\p{L}\p{N}_@.+~/-]+(?:${LINE}(?!\w|\.\d))?`, 'gu');
const PATH_IN_CODE = /^[\p{L}\p{N}_@.+~/$()[\]-]+$/u;
/** Chinese and Japanese put no space between a word and a path. */
const WORDS_BEFORE_PATH = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+(?=\w)/u;
const LONGEST_PATH = 1000;

const NAMES_WITHOUT_EXTENSION = /^(\.[a-z][\w.-]*|(Make|Docker|Gem|Rake|Just|Jenkins)file|README|LICENSE)$/;

/** Without a folder, only its extension tells `main.go:80` from `example.com:80`. */
const KNOWN_EXTENSIONS = new Set(
  [
    'astro bash c cc cfg cjs clj cmake conf cpp cs css csv cts dart erl ex exs go gradle graphql h hpp hs htm html ini',
    'ipynb java jl js json jsonc jsonl jsx kt kts less lock log lua m md mdx mjs mk ml mod mts nix php pl prisma',
    'properties proto ps1 py pyi r rb rs rst sass scala scss sh sql svelte svg swift tex tf toml ts tsx txt vue xml',
    'yaml yml zig zsh',
  ].flatMap((group) => group.split(' ')),
);

const isImagePath = (path: string) => /[^/]\.(png|jpe?g|gif|webp|avif|svg)$/i.test(path);

function namesFile(path: string) {
  if (path.length > LONGEST_PATH || path.includes('//')) return false;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (NAMES_WITHOUT_EXTENSION.test(name)) return true;
  const extension = /.\.([a-z][a-z\d]*)$/i.exec(name)?.[1];
  if (!extension) return false;
  return path.includes('/') || KNOWN_EXTENSIONS.has(extension.toLowerCase()) || isImagePath(path);
}

function splitLine(text: string): FileReference {
  const found = ENDS_IN_LINE.exec(text);
  return found ? { path: text.slice(0, found.index), line: Number(found[1]) } : { path: text, line: null };
}

/** Inline code refers to a file if it is a path with a line, or an image's path, and nothing else. */
export function referenceInCode(code: string): FileReference | null {
  const reference = splitLine(code);
  const { path, line } = reference;
  return (line !== null || isImagePath(path)) && PATH_IN_CODE.test(path) && namesFile(path) ? reference : null;
}

/** The address of a Markdown link or image. One that names a host is never a file. */
export function referenceInAddress(address: string): FileReference | null {
  const { path, line } = splitLine(address.replace(/^file:\/\/(?=\/)/i, ''));
  const decoded = decode(path.replace(/#.*/s, ''));
  if (decoded === '' || decoded.length > LONGEST_PATH || /^\/\/|^[^/]*:|\/$/.test(decoded)) return null;
  return line === null || decoded.includes('/') || namesFile(decoded) ? { path: decoded, line } : null;
}

function decode(path: string) {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

interface ProsePart {
  text: string;
  reference: FileReference | null;
}

/** Cuts prose at each `path:line`. The parts, joined, are the prose again. */
export function splitProse(prose: string): ProsePart[] {
  const parts: ProsePart[] = [];
  let done = 0;
  for (const { 0: word, 1: line, index } of prose.matchAll(WORD_IN_PROSE)) {
    // Right after a port it is the rest of an address, such as `host:8080/app.js:3`.
    if (!line || /\d/.test(prose.charAt(index - 1))) continue;
    const start = index + (WORDS_BEFORE_PATH.exec(word)?.[0].length ?? 0);
    const text = prose.slice(start, index + word.length);
    const reference = splitLine(text);
    if (!namesFile(reference.path)) continue;
    if (start > done) parts.push({ text: prose.slice(done, start), reference: null });
    parts.push({ text, reference });
    done = index + word.length;
  }
  if (done < prose.length) parts.push({ text: prose.slice(done), reference: null });
  return parts;
}

/** The images that a reply names in inline code or links to, other than those that it shows itself. */
export function mentionedImages(markdown: string): string[] {
  const mentioned = new Set<string>();
  const shown = new Set<string>();
  const mentions = /`([^`\n]{1,1000})`|(!?)\[[^[\]\n]{0,300}\]\(([^()\s]{1,1000})\)/g;
  for (const [, code, isShown, address = ''] of markdown.matchAll(mentions)) {
    const reference = code ? referenceInCode(code) : referenceInAddress(address);
    if (reference && isImagePath(reference.path)) (isShown ? shown : mentioned).add(reference.path);
  }
  return [...mentioned].filter((path) => !shown.has(path));
}

/** An image that an agent sent as content is stored with the chat, and stands in its reply under this address. */
export const storedImageAddress = (fileId: string) => `/files/${fileId}`;

export const STORED_IMAGE_ADDRESS = /\/files\/(file_[\da-z]{16})/;
