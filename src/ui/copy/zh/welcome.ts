export const welcome = {
  welcome: {
    title: '交出你的第一个任务',
    intro: '智能体会在仓库的独立副本中处理任务。你可以在这里或手机上跟进对话、审查变更。',
    demoTitle: '看看效果',
    demoHint:
      '一个脚本智能体改动了测试，并声称一切正常。Taskproof 发现后将其退回，最终得到真正的修复。也可以观看三个智能体就同一任务竞赛。无需账户，几秒即可看完。',
    demoAction: '运行演示',
    raceAction: '观看竞赛',
    ownTitle: '使用你的仓库',
    ownHint: '此服务器上已就绪：{agents}。你自己的检出目录不会被改动。',
    ownHintSandboxed: '此服务器上已安装：{agents}。在沙箱中，智能体需要<sandbox>单独登录</sandbox>或使用 API 密钥。',
    ownHintNoAgent: '请先在<settings>设置</settings>中一键安装 Claude Code、Codex、Gemini 或其他智能体。',
    ownTerminal: '已经在终端里使用智能体了？<usage>查看这些会话及其费用</usage>。',
    ownAction: '创建任务',
  },
};
