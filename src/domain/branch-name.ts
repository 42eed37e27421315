const SLUG_CHARACTERS = 40;

/** Valid in git whatever the title holds, and distinct because it ends in the task's id. */
export function branchName(title: string, taskId: string) {
  const words =
    title
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  const slug = [...words.join('-')].slice(0, SLUG_CHARACTERS).join('').replace(/-$/, '');
  return `taskproof/${slug || 'task'}-${taskId.slice(-8)}`;
}
