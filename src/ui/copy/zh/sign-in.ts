export const signIn = {
  account: {
    signIn: '登录',
    signInHint: '请使用你在此服务器上创建的账户。',
    forgot: '忘记密码？服务器的管理者可以用 <code>taskproof recover</code> 重置。',
    setupTitle: '创建所有者账户',
    setupHint: '账户只保存在此服务器上。你可以用它在其他设备上登录。',
    createAccount: '创建账户',
    noOwnerTitle: '此服务器还没有所有者',
    noOwnerHint: '请打开服务器启动时在终端中输出的一次性链接。',
    linkUsedTitle: '此链接已被使用',
    linkUsedHint: '所有者账户已存在。',
    name: '姓名',
    email: '邮箱',
    password: '密码',
    passwordHint: '至少 10 个字符。',
  },
};
