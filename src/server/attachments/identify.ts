import { isUtf8 } from 'node:buffer';
import { extname } from 'node:path';

const TEXT = 'text/plain';
const UNKNOWN = 'application/octet-stream';
const STEM_CHARACTERS = 80;
const SIGNATURE_BYTES = 16;

/** The formats that a model takes as they are. A provider refuses the whole request if one is not what it claims. */
const formats = [
  { mediaType: 'image/png', extensions: ['.png'], signature: /^89504e470d0a1a0a/ },
  { mediaType: 'image/jpeg', extensions: ['.jpg', '.jpeg', '.jfif'], signature: /^ffd8ff/ },
  { mediaType: 'image/gif', extensions: ['.gif'], signature: /^474946383[79]61/ },
  { mediaType: 'image/webp', extensions: ['.webp'], signature: /^52494646.{8}57454250/ },
  { mediaType: 'application/pdf', extensions: ['.pdf'], signature: /^255044462d/ },
];

const encodingsByMark: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Null unless the encoding is certain: a guess could change what the file says. */
function decode(content: Buffer) {
  const marked = encodingsByMark[content.toString('hex', 0, 2)];
  const text = marked || isUtf8(content) ? new TextDecoder(marked).decode(content) : null;
  return text === null || text.includes('\0') ? null : text;
}

/** The end of "Screenshot 10.13.38" is no extension. */
const extensionOf = (name: string) => /^\.[a-z][a-z\d]{0,9}$/i.exec(extname(name))?.[0] ?? '';

/** Some agents take a file's URL for its path, without decoding it, so the name must need no encoding. */
function plainName(name: string) {
  const extension = extensionOf(name);
  const stem = name
    .slice(0, name.length - extension.length)
    .replace(/[^\w.-]+/g, '_')
    .replace(/^[_.-]+/, '');
  return `${stem.slice(0, STEM_CHARACTERS) || 'file'}${extension}`;
}

export interface Identity {
  /** Names an image or a PDF only if the content is one, and the name says nothing else. */
  mediaType: string;
  /** Null if it is not text. */
  text: string | null;
  /** For its copy on disk. Agents' tools go by the extension, so that is made true. */
  fileName: string;
}

/** What a file is, going by its content. */
export function identify(name: string, content: Buffer): Identity {
  const head = content.toString('hex', 0, SIGNATURE_BYTES);
  const extension = extensionOf(name).toLowerCase();
  const fileName = plainName(name);
  const format = formats.find(({ signature }) => signature.test(head));
  if (format) {
    const { mediaType, extensions } = format;
    if (extensions.includes(extension)) return { mediaType, text: null, fileName };
    return { mediaType: extension ? UNKNOWN : mediaType, text: null, fileName: `${fileName}${extensions[0]}` };
  }
  const text = decode(content);
  const claimsFormat = formats.some(({ extensions }) => extensions.includes(extension));
  const [mediaType, trueExtension] = text === null ? [UNKNOWN, '.bin'] : [TEXT, '.txt'];
  return { mediaType, text, fileName: claimsFormat ? `${fileName}${trueExtension}` : fileName };
}
