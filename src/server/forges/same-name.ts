/** Forges ignore case in the names of accounts, repositories and labels. */
export const isSameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
