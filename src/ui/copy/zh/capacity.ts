export const capacity = {
  capacity: {
    title: '容量',
    hint: '这是服务器自己的名额，由所有项目共用。每个运行器另有各自的名额。超出的工作会排队，各人轮流使用。',
    agents: '智能体',
    jobs: '初始化和检查',
    flag: '可用 <code>taskproof serve {flag} N</code> 更改',
    queue: '此项目中正在等待的工作。每台机器各自排队。',
    inUse: '已用 {busy, number} 个，共 {slots, number} 个 · {waiting, number} 个在等待',
  },
};
