/** Who a commit is made for. Without an address, git's own identity is kept if it has one. */
export interface CommitAuthor {
  name: string;
  email: string | null;
}

/** What a commit says, and whose it is. `author` is null where no person asked for it. */
export interface CommitText {
  message: string;
  author: CommitAuthor | null;
  /** Each as `Name <address>`. */
  coAuthors?: string[];
}

/** A name that cannot end its line or hold an address. git refuses one that is only punctuation, so that is empty. */
export function nameForGit(name: string) {
  const plain = name.replace(/[\p{Cc}\p{Zl}\p{Zp}<>\s]+/gu, ' ').trim();
  return /[^ .,:;"'\\]/.test(plain) ? plain : '';
}

/** No forge can match an `.invalid` address to somebody's account. */
export function agentAsCoAuthor({ agentId, agentName }: { agentId: string; agentName: string }) {
  const mailbox = agentId.replace(/[^\w-]+/g, '-');
  return `${nameForGit(agentName) || mailbox} <${mailbox}@agents.taskproof.invalid>`;
}

/** The variables that make a person the author of git's commits. None for one without an address. */
export function authorVariables(author: CommitAuthor | null): Record<string, string> {
  if (!author?.email) return {};
  return { GIT_AUTHOR_NAME: nameForGit(author.name) || author.email, GIT_AUTHOR_EMAIL: author.email };
}

/**
 * Someone else's words, rewritten so that in a commit message they close no issue, notify nobody and skip no CI. A commit
 * message has no escapes, so each reference is spelled in a way that no forge reads as one.
 */
export const withoutReferences = (text: string) =>
  text
    .replace(/(https?):\/\/+/gi, '$1 ')
    .replace(/ ?[#!]+(?=\d)/g, ' No. ')
    .replace(/\b(GH)-(?=\d)/gi, '$1 ')
    .replace(/(?<![A-Za-z\d])@+(?=\w)/g, '(at)')
    .replace(/\[((?:skip|no)[ _-](?:ci|actions)|(?:ci|actions)[ _-]skip)\]/gi, '($1)')
    .trim();
