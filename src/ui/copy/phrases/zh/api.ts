export const api = {
  'You have reached the limit of {0} open calls and subscriptions. End some, and try again.':
    '你同时进行的调用和订阅已达 {0} 个的上限。请结束一些后重试。',
  'The disk is full. Free some space on the server, and try again.': '磁盘已满。请在服务器上腾出空间后重试。',
  'The database cannot be reached ({0}). Try again once it is back.': '无法连接数据库（{0}）。请在恢复后重试。',
  'Something went wrong on the server. Its log has the details.': '服务器出错了。详情见其日志。',
  'There is nothing at {0} {1}.': '{0} {1} 处没有内容。',
  'Your address has reached the limit of {0} sign-ins at once.': '你的地址同时登录的次数已达 {0} 次的上限。',
  'The request is larger than the limit of {0}.': '请求超过了 {0} 的上限。',
  'The request broke off before its end.': '请求在结束前中断了。',
  'You have reached the limit of {0} large requests at once.': '你同时发出的大请求已达 {0} 个的上限。',
  '{0} Try again in a moment.': '{0}请稍后重试。',
  'This server does not answer to the host name "{0}". To use it under that name, start it with --public-url.':
    '此服务器不响应主机名“{0}”。要以该名称使用，请用 --public-url 启动。',
  'Requests from {0} are refused. If that is this server’s address, start it with --public-url {1}.':
    '来自 {0} 的请求被拒绝。如果这是此服务器的地址，请用 --public-url {1} 启动。',
  'The socket has closed.': '连接已关闭。',
  '{0} is empty.': '{0} 是空的。',
  '{0} is larger than the attachment limit of {1}.': '{0} 超过了 {1} 的附件上限。',
  'There is no attachment {0} for this task. A file that is not sent is kept for {1} days. Remove it, and attach it again.':
    '此任务没有附件 {0}。未发送的文件保留 {1} 天。请移除后重新附加。',
  'The request key {0} was already used with different input. Use a new key.':
    '请求键 {0} 已用于不同的输入。请使用新的键。',
  '{0} is not a known push service. To use it, add it to {1} where the server starts.':
    '{0} 不是已知的推送服务。要使用它，请在启动服务器时把它加入 {1}。',
  'Turn notifications on for this device first.': '请先为此设备开启通知。',
  'The server cannot reach this browser’s push service ({0}).': '服务器无法连接此浏览器的推送服务（{0}）。',
  'The push service answered {0}. Turn notifications off and on again.': '推送服务返回了 {0}。请关闭通知后重新开启。',
};
