export const sandbox = {
  sandbox: {
    title: '沙箱',
    hint: '把智能体、检查和终端限制在各自的工作区内，使其接触不到服务器的文件、密钥和网络。',
    hintReadOnly:
      '把智能体、检查和终端限制在各自的工作区内，使其接触不到服务器的文件、密钥和网络。只有所有者可以更改这些设置。',
    switch: '在沙箱中运行任务',
    switchHint:
      '只对此后创建的工作区生效；关闭后，这些工作区仍留在沙箱中。沙箱中的智能体看不到服务器的登录凭据，因此需要在下方登录。在沙箱中创建的提交没有签名。',
    offer: {
      hint: '让智能体接触不到服务器的文件和密钥。之后它们需要在“设置 → 沙箱”中登录，或使用 API 密钥。{unconfined, plural, =0 {} other {现有的 # 个任务仍在沙箱之外。}}',
      unavailable: '任务将以服务器的权限运行。{reason}',
    },
    onlyElsewhere: '服务器本身无法启动沙箱',
    onlyElsewhereHint: '开启沙箱后，任务只会在容器中，或在能启动沙箱的运行器上运行。请在各仓库的设置中选择运行位置。',
    problem: {
      not_linux: '沙箱需要 Linux。请在 Linux 或 Linux 虚拟机中运行服务器。',
      not_installed:
        '沙箱需要 bubblewrap，但服务器上没有安装。在 Debian 或 Ubuntu 上可用“sudo apt install bubblewrap”安装。',
      namespaces_restricted:
        '沙箱需要用户命名空间，但此服务器不允许使用。在 Ubuntu 上，请启用 AppArmor 配置 bwrap-userns-restrict；在其他系统上，请把 sysctl user.max_user_namespaces 设为大于 0；在容器中，请在其 seccomp 配置中允许。',
      failed: 'bubblewrap 无法在服务器上启动沙箱。',
    },
    unavailable: '此服务器无法启动沙箱',
    stopped: '沙箱已无法工作',
    stoppedHint: '修复之前，沙箱工作区中不会运行任何程序。关闭沙箱后，新任务将以服务器的权限运行。',
    checkAgain: '重新检查',
    unconfined: {
      title: '仍有 {count, number} 个任务以服务器或运行器的权限运行',
      hint: '将任务归档再取消归档，即可把它移入沙箱。之后其智能体会根据对话记录重新开始。',
      more: '还有 {count, number} 个',
    },
    withoutAsking: '允许智能体不经询问直接工作',
    withoutAskingHint: '在沙箱中，它们的许可请求会立即获准。提问和计划仍会交给你处理。',
    gaps: {
      title: '沙箱不能阻止什么',
      send: '智能体可以把仓库内容发送到它能访问的任何主机。',
      history: '它可以读取仓库的全部历史，包括其他任务保存在其中的工作。',
      resources: 'CPU、内存和磁盘不受限制。',
      merged: '合并后的代码在你运行时不受沙箱限制。',
      owner: '所有者可以关闭沙箱。',
    },
    network: {
      title: '网络',
      hint: '除你允许的主机外，沙箱无法访问服务器本机及其所在的网络。',
      policy: '其他主机',
      policies: {
        public: '允许所有公网主机',
        ask: '每个新主机都先询问',
        list: '全部拒绝',
      },
      hints: {
        public: '沙箱可以访问整个互联网。',
        ask: '连接最多等待 {minutes, number} 分钟，由所有者在“待你处理”中答复。',
        list: '沙箱只能访问已允许的主机。别忘了允许智能体的模型提供商和你的软件包仓库。',
      },
    },
    hosts: {
      title: '已允许的主机',
      hint: '项目的每个沙箱都可以访问这些主机。对 localhost 端口的更改只对之后启动的程序生效。',
      empty: '还没有允许任何主机。',
      add: '添加主机',
      field: '主机',
      fieldHint:
        '例如 example.com、*.example.com 或 localhost:5432。不写端口时表示 80 和 443 端口。服务器本机或其所在网络中的主机需要写明端口，之后每个智能体都能访问它。',
      submit: '允许主机',
      remove: '移除 {entry}',
    },
    mounts: {
      title: '只读挂载',
      hint: '除系统目录和工具链外，每个沙箱还能读取的服务器文件和文件夹。更改只对之后启动的程序生效。',
      empty: '还没有挂载任何内容。',
      add: '添加挂载',
      field: '服务器上的路径',
      fieldHint: '每个智能体和成员都能读取其中的全部内容，请不要包含密钥和密码。',
      submit: '挂载',
      remove: '取消挂载 {entry}',
    },
    requests: {
      asked: '沙箱请求访问的主机',
      askedHint: '允许后，项目的每个任务都能访问该主机。连接会等待 {minutes, number} 分钟，超时后任务需要重试。',
      refused: '被拒绝的主机',
      refusedHint: '沙箱曾尝试访问这些主机。允许之后，任务需要重试。',
      status: {
        asking: '等待答复',
        unanswered: '未答复',
        declined: '已被所有者拒绝',
        not_listed: '不在已允许的主机中',
        not_public: '位于服务器本机或其所在网络',
      },
      allow: '允许',
      allowWithWarning: '允许…',
      decline: '拒绝',
      dismiss: '忽略',
      ownerAnswers: '需要由所有者答复。',
      warningTitle: '允许 {destination}？',
      warning:
        '此地址{local, select, yes {} other {可能}}位于服务器本机或其所在网络，那里的服务往往信任任何能连上它的人。允许后，此项目的每个智能体和成员都能使用它。请只在清楚那里运行着什么时才允许。',
      allowAnyway: '仍然允许',
    },
  },
};
