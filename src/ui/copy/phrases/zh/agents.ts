export const agents = {
  'sign in to an agent, or out of one': '登录或退出智能体',
  'This sign-in has no terminal. Open its link instead.': '此登录没有终端。请改为打开它的链接。',
  '{0} is not installed. Install it in Settings.': '{0} 尚未安装。请在“设置”中安装。',
  'This sign-in is no longer open. Start it again.': '此登录已关闭。请重新开始。',
  '{0} is not a built-in agent, so Taskproof cannot install it.': '{0} 不是内置智能体，Taskproof 无法安装它。',
  'There is no agent "{0}": it was deleted, or never added. Add it in Settings or with "taskproof agent add".':
    '没有智能体“{0}”：它已被删除，或从未添加。请在“设置”中或用 "taskproof agent add" 添加。',
  'An agent with the id "{0}" already exists. Pick another id.': 'ID 为“{0}”的智能体已存在。请换一个 ID。',
  'give the command that starts this agent.': '请填写启动此智能体的命令。',
  'A built-in agent cannot be removed. Disable it instead.': '内置智能体不能移除。请改为停用。',
  '{0} is disabled. Enable it in Settings.': '{0} 已停用。请在“设置”中启用。',
  'The program {0} was not found, or is not executable. Correct the command of {1} in Settings.':
    '找不到程序 {0}，或它不可执行。请在“设置”中更正 {1} 的命令。',
  '{0} is not installed. Install it in Settings, or with "taskproof agent install {1}".':
    '{0} 尚未安装。请在“设置”中或用 "taskproof agent install {1}" 安装。',
  'The server’s {0} is not an http or https URL. Correct it there.':
    '服务器的 {0} 不是 http 或 https 地址。请在那里更正。',
  'An agent cannot be its own fallback. Pick another.': '智能体不能做自己的后备。请另选一个。',
  'There is no agent "{0}" to fall back on. Add it first.': '没有可作为后备的智能体“{0}”。请先添加。',
  '{0} offers no way to sign in. Sign in to it on the server, or name its key’s variable in its profile.':
    '{0} 没有提供登录方式。请在服务器上登录，或在其配置中指定密钥的变量。',
  '{0} has no sign-in method "{1}". It offers: {2}.': '{0} 没有登录方式“{1}”。它提供：{2}。',
  '{0} did not say within {1} seconds whether it is signed in. Its next turn will show.':
    '{0} 在 {1} 秒内没有说明是否已登录。它的下一轮会显示结果。',
};
