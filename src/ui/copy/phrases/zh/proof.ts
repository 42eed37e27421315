export const proof = {
  'The hidden path {0} names no file.': '隐藏路径 {0} 没有指向文件。',
  'The hidden file {0} has no content. Give it again.': '隐藏文件 {0} 没有内容。请重新提供。',
  'Two hidden files have the path {0}.': '有两个隐藏文件的路径都是 {0}。',
  'A task or a repository has at most {0} checks of its own.': '一个任务或仓库最多有 {0} 项自己的检查。',
  'This task has no evidence {0}.': '此任务没有证据 {0}。',
  '{0} Resolve that finding first; nothing was merged.': '{0}请先处理该发现；没有合并任何内容。',
  'The check "{0}" does not pass on the result of the merge, so nothing was merged. {1}':
    '检查“{0}”在合并结果上未通过，因此没有合并任何内容。{1}',
  'On the result of the merge: {0} Nothing was merged. Bring the task up to date with its base, run its checks, and accept that finding if it is intended.':
    '在合并结果上：{0}没有合并任何内容。请让任务跟上其基础分支，运行检查，如果该发现是有意为之就接受它。',
  'Hidden tests need a clean checkout, and this task has no repository.': '隐藏测试需要干净的检出，而此任务没有仓库。',
  'This task has no check that Taskproof can run. Add one first.': '此任务没有 Taskproof 能运行的检查。请先添加一项。',
  'This task has no files until the tasks that it waits for are completed.': '在它等待的任务完成之前，此任务没有文件。',
  'That finding is not open: it was resolved, or a later result replaced it.':
    '该发现已不是待处理状态：它已被处理，或被之后的结果取代。',
  'This task has no open finding to send.': '此任务没有可发送的待处理发现。',
  'There is no check {0}. It may have been edited or removed.': '没有检查 {0}。它可能已被编辑或移除。',
  'The set-up command was changed since this was proposed. Look at it again.':
    '初始化命令在提出此建议后已被更改。请重新查看。',
  'The task was ended while its merge was checked.': '任务在检查其合并期间被结束了。',
};
