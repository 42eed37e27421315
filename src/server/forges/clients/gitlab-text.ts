// The places where GitLab reads a meaning into plain text.

/** A line such as `/merge`, behind any number of backslashes. A path such as `/usr/bin` is not one. */
const COMMAND = /^\\*\/[\w-]+(?=\s|$)/gm;

/**
 * GitLab runs a line such as `/merge` or `/approve` as a quick action, with the rights of the token. Behind a backslash
 * it is only text, and is shown as it was written. Code blocks get one too, since GitLab's versions differ on where
 * one ends. GitLab drops every carriage return before it looks, so one could hide a command.
 */
export const escapeQuickActions = (text: string) => text.replaceAll('\r', '').replace(COMMAND, '\\$&');

/** So that a text which is read and written back gains no more backslashes. */
export const unescapeQuickActions = (text: string) => text.replace(COMMAND, (line) => line.replace(/^\\/, ''));

const DRAFT_MARKS = /^(?:\s*(?:draft:|\[draft\]|\(draft\)))+\s*/i;

export const withoutDraftMark = (title: string) => title.replace(DRAFT_MARKS, '');

/** The title is all that makes a merge request a draft. */
export const markedTitle = (title: string, isDraft: boolean) => `${isDraft ? 'Draft: ' : ''}${withoutDraftMark(title)}`;
