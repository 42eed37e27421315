export const workspaceNotes = {
  workspaceNotes: {
    note: {
      folder_not_tracked:
        '指定的文件夹位于 {repository} 之内，但基础分支中没有它。任务将在 {repository} 上进行，其中不含该文件夹。',
      base_not_fetched: '任务开始时未能获取 {repository}，因此它从服务器已有的提交开始。',
      base_behind: '{repository} 的基础分支有未推送的提交，因此任务从该分支开始，不含远程最新的提交。',
      moved_aside: '{repository} 的部分文件已被移到一旁，会保留到任务被删除为止。',
      left_behind:
        '由于运行器已不可用，{repository} 已根据最近的快照重建。快照之后的改动（如有）留在那个运行器上的旧文件夹中，Taskproof 不会删除该文件夹。',
      unconverted:
        'git 过滤器（如 Git LFS）未能处理 {repository} 的部分文件，它们按 git 中存储的形式写出：指针或密文。',
      not_brought_back: '{repository} 中部分已保存的文件未能放回，原因见初始化日志。',
      branch_behind:
        '{repository} 中的任务分支已被检出，或含有他人的提交，因此沙箱中最新的提交不在该分支上。“合并”和“推送”仍会包含它们。',
      freed:
        '为释放磁盘空间，已删除 {repository} 的依赖或构建文件夹。下一个智能体或检查启动前会重新初始化，届时已打开的终端会被关闭。',
      ignored_deleted: '归档时删除了 {repository} 中无法保留的被忽略文件。',
    },
    morePaths: '另有 {count, number} 个',
    archive: {
      title: '删除这些被忽略的文件？',
      hint: '归档无法保留过大或位于子模块内的被忽略文件。其余内容都会保存。',
      submit: '删除并归档',
    },
  },
  rewind: {
    after: { action: '还原到此处', title: '将文件还原到此处？' },
    before: { action: '还原到本轮之前', title: '将文件还原到本轮之前？' },
    hint: '会先为当前文件保存快照，以便随时恢复。对话保持不变。提交也保持不变，除非其间有合并或变基：那时分支会一并退回。',
    submit: '还原文件',
    done: '文件已还原',
  },
};
