export const comments = {
  'This task has no thread {0}. Its author may have deleted it.': '此任务没有讨论 {0}。它可能已被作者删除。',
  'This task has no comment {0}. It may have been deleted.': '此任务没有评论 {0}。它可能已被删除。',
  'A task holds at most {0} threads and notes. Delete some first.': '一个任务最多有 {0} 条讨论和留言。请先删除一些。',
  'Only its author can change a comment.': '只有作者本人可以修改评论。',
  'A review is evidence, so it stays as it is. Give a new one.': '评审属于证据，不能修改。请重新评审。',
  'The files changed while you were reviewing. Look at what changed, then review again.':
    '评审期间文件发生了变化。请查看改动后重新评审。',
  'Say what should change, here or in a comment on a line.': '请说明需要修改什么：写在这里，或在代码行上评论。',
  'This project requires an approval, and an override does not replace it. Request a review first.':
    '此项目要求先获得批准，强制完成不能代替批准。请先请求评审。',
  '{0} has already sent one of these threads, so nothing was sent.':
    '{0} 已经发送过其中一个讨论，因此没有发送任何内容。',
};
