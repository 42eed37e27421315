export const team = {
  'The owner has no account yet. Open the link that the server printed when it started.':
    '所有者还没有账户。请打开服务器启动时打印的链接。',
  'pair a device': '配对设备',
  'Run "taskproof recover" on the server’s machine.': '请在服务器所在的机器上运行 "taskproof recover"。',
  'Nobody has the email {0}. See "taskproof team list".': '没有人使用电子邮件 {0}。参见 "taskproof team list"。',
  'This link was already used, or a newer one replaced it. Sign in, or use the link that the server printed last.':
    '此链接已被使用，或已被更新的链接取代。请登录，或使用服务器最近打印的链接。',
  'That email and password do not match. Try again.': '电子邮件和密码不匹配。请重试。',
  'That is not your current password.': '这不是你当前的密码。',
  'Sign in, or send "Authorization: Bearer TOKEN".': '请登录，或发送 "Authorization: Bearer TOKEN"。',
  'This token is not valid. Make one in Settings, or use the one in local-api.json in the data folder.':
    '此令牌无效。请在“设置”中创建一个，或使用数据文件夹中 local-api.json 里的令牌。',
  'You are not a member of any project. Ask an owner for an invitation.': '你不是任何项目的成员。请向所有者索取邀请。',
  'You are in no project named {0}.': '你不在名为 {0} 的项目中。',
  'You have no device {0}. It may be signed out already.': '你没有设备 {0}。它可能已退出登录。',
  '{0} already has an account. Sign in, then open this link again.': '{0} 已有账户。请先登录，再打开此链接。',
  'withdraw an invitation': '撤回邀请',
  'There is no open invitation {0}.': '没有待接受的邀请 {0}。',
  'Sign in first, or create an account.': '请先登录，或创建账户。',
  'You are already in this project. Pass the link on.': '你已在此项目中。请把链接转给别人。',
  invitation: '邀请',
  'Ask an owner for a new one.': '请向所有者索取新的。',
  'pairing code': '配对码',
  'Show a new one, and scan that.': '请显示新的配对码并扫描。',
  link: '链接',
  'Run "taskproof recover" again.': '请再次运行 "taskproof recover"。',
  'This link is not valid. It was withdrawn or replaced, or copied only in part.':
    '此链接无效。它已被撤回或取代，或没有复制完整。',
  'This {0} has already been used. {1}': '此{0}已被使用。{1}',
  'This {0} has expired. {1}': '此{0}已过期。{1}',
  '{0} is not in this project. See "taskproof team list".': '{0} 不在此项目中。参见 "taskproof team list"。',
  'change who is in a project': '更改项目成员',
  '{0} is the only owner. Make someone else an owner first.': '{0} 是唯一的所有者。请先把别人设为所有者。',
  'Too many wrong passwords. Try again in {0} min, or pair this device from one that is signed in.':
    '密码错误次数过多。请在 {0} 分钟后重试，或用已登录的设备配对此设备。',
  'A project named {0} exists. Choose another name.': '已有名为 {0} 的项目。请换一个名称。',
  'create a project': '创建项目',
  'This project takes that decision from a browser only. Make it there.':
    '此项目只接受在浏览器中做出的该决定。请在那里操作。',
  'make another': '创建其他令牌',
  'revoke one': '撤销令牌',
  'There is no token {0}.': '没有令牌 {0}。',
};
