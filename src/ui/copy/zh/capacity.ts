export const capacity = {
  capacity: {
    title: '容量',
    hint: '所有项目共用这些名额。超出的工作会排队，各人轮流使用。',
    agents: '智能体',
    jobs: '初始化和检查',
    flag: '可用 <code>taskproof serve {flag} N</code> 更改',
    inUse: '已用 {busy, number} 个，共 {slots, number} 个 · {waiting, number} 个在等待',
  },
};
