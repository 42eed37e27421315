// A pull request's description is people's text, and one part that Taskproof keeps current.

const START = '<!-- taskproof:receipt:start -->';
const END = '<!-- taskproof:receipt:end -->';

/** A forge's editor saves CRLF. The last start before an end counts, so that a stray marker takes no text with it. */
const RECEIPT = new RegExp(`^${START}[ \\t]*\\r?\\n((?:(?!^${START})[^])*?)^${END}`, 'm');

/** It has no width, and no forge reads a mention or a reference across it. */
const WORD_JOINER = '\u2060';

/** Just after the sign that begins a mention, a reference, a link, a comment, or a tracker's key that would be closed. */
const ACTIVE_SPOT =
  /(?<=[@#!])(?=\w)|(?<=\bGH-)(?=\d)|(?<=:)(?=\/\/)|(?<=<)(?=!--)|(?<=\b(?:clos|fix|resolv|implement)\w{0,3}:? (?:issues? )?\w{1,30}-)(?=\d)/gi;

/**
 * Keeps a forge from acting on the text. Markdown's escapes are not enough: GitLab looks for "closes #1" in the raw
 * text, and a squash can turn a description into a commit message.
 */
export const inert = (text: string) => text.replace(ACTIVE_SPOT, WORD_JOINER);

export const receiptIn = (body: string) => RECEIPT.exec(body)?.[1]?.replaceAll('\r\n', '\n').trim() ?? null;

export const withoutReceipt = (body: string) =>
  body
    .split(RECEIPT)
    .filter((_, index) => index % 2 === 0)
    .map((part) => part.trim())
    .filter(Boolean)
    .join('\n\n');

/** Replaces the receipt where it stands, or adds it at the end. Nothing else changes. */
export function withReceipt(body: string, receipt: string) {
  const marked = `${START}\n\n${receipt.trim()}\n\n${END}`;
  if (RECEIPT.test(body)) return body.replace(RECEIPT, () => marked);
  return body === '' ? marked : `${body}\n\n${marked}`;
}

const FRONT_MATTER = /^--- *\n(?:\w+:.*\n(?:[ -] .*\n)*)+--- *\n/;

/** Gitea's templates may begin with fields that are meant for its own form. */
export const bodyOfTemplate = (text: string) => text.replace(/\r\n?/g, '\n').replace(FRONT_MATTER, '').trim();
