export const settings = {
  settings: {
    title: '设置',
    device: '此设备',
    deviceHint: '仅保存在此浏览器中。',
    theme: '主题',
    themes: { system: '跟随系统', light: '浅色', dark: '深色' },
    language: '语言',
    browserLanguage: '跟随浏览器',
    tabs: { project: '项目', team: '团队', sandbox: '沙箱', runners: '运行器', connections: '连接', account: '账户' },
    signOut: '退出登录',
  },
};
