export const workspaceFailure = {
  workspaceFailure: {
    cause: {
      checkout_missing: '{repository} 的检出目录不见了。',
      checkout_linked: '{repository} 的检出目录被替换成了链接。',
      checkout_foreign: '{repository} 的文件夹已不再是此任务的工作树。',
      repository_missing: '仓库 {repository} 已被移动或删除。',
      snapshot_missing: '仓库 {repository} 中已没有此任务保存的文件。',
      base_missing: '{repository} 的基准分支已不存在。',
      checkout_failed: 'git 无法检出 {repository}，原因见初始化日志。',
    },
    retry: '重试',
    repairFirst: '请先解决该问题，再重试。',
    recreateOrRepair: '可以重建它。只有在你自行放回之后，重试才有用。',
    details: '详情',
    startedBy: '{time}，由 {name} 发起',
    recreate: '重建…',
    recreateTitle: '重建工作区？',
    recreateHint:
      '将根据最近的快照重建缺失的检出目录，不含快照之后的改动。占用该位置的文件夹会被移到一旁，并在此列出。等待工作区的消息随后会发出。',
    recreateAction: '重建',
    detail: { operation: '操作', repository: '仓库', stage: '阶段', cause: '原因', started: '开始时间', id: '工作区' },
  },
};
