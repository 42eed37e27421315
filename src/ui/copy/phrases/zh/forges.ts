export const forges = {
  'This task has no review thread {0}. It may have been deleted on the forge.':
    '此任务没有评审讨论 {0}。它可能已在代码托管平台上被删除。',
  'These threads pass a message’s limit of {0} characters. Choose fewer.':
    '这些讨论超过了单条消息 {0} 个字符的上限。请少选一些。',
  'That reply has been posted. Delete it on the forge.': '该回复已发布。请在代码托管平台上删除。',
  'This task has no reply {0}. It may have been discarded.': '此任务没有回复 {0}。它可能已被丢弃。',
  ' It said: {0}': ' 它的答复：{0}',
  '{0} has had too many requests, and asks to wait.': '{0} 收到的请求过多，要求等待。',
  'answered with error {0}.{1}': '返回了错误 {0}。{1}',
  '{0} does not accept the token. It may be wrong, expired or revoked.':
    '{0} 不接受该令牌。它可能有误、已过期或已被撤销。',
  'The token for {0} lacks the scope {1}.': '{0} 的令牌缺少权限范围 {1}。',
  '{0} does not allow this token to do that.{1}': '{0} 不允许此令牌执行该操作。{1}',
  '{0} has no such thing, or does not show it to this token.': '{0} 上没有该内容，或不向此令牌显示。',
  '{0} refused: {1}': '{0} 拒绝了请求：{1}',
  '{0} refused with error {1}.': '{0} 以错误 {1} 拒绝了请求。',
  'did not answer as this kind of forge does. Check its address, and any sign-in page before it.':
    '的响应不像这类代码托管平台。请检查其地址，以及它前面是否有登录页。',
  'cannot be reached{0}.': '无法连接{0}。',
  'sent an answer of more than {0} MB.': '发来的响应超过 {0} MB。',
  "sends requests on to {0}, which is not given the token. Check the forge's address.":
    '把请求转到 {0}，而令牌不会交给那里。请检查代码托管平台的地址。',
  'redirects without end.': '不停地重定向。',
  'was not waited for, because Taskproof is closing.': '的响应没有等到，因为 Taskproof 正在关闭。',
  'did not answer within {0} seconds.': '在 {0} 秒内没有响应。',
  'The token is empty, or has a space or a character that no token has.': '令牌为空，或含有空格或令牌中不会有的字符。',
  'Gitea does not tell this token whether {0} can write to {1}. Give it the scope read:organization, and make its account an owner of the organization.':
    'Gitea 不告诉此令牌 {0} 能否写入 {1}。请授予它 read:organization 权限范围，并让其账户成为该组织的所有者。',
  '"{0}" does not name a repository, as owner/name does.': '“{0}”不是 owner/name 形式的仓库名。',
  '{0}#{1} is a pull request, not an issue.': '{0}#{1} 是拉取请求，不是议题。',
  'A repository on GitHub is named as owner/name, and {0} is not.':
    'GitHub 上的仓库名是 owner/name 形式，而 {0} 不是。',
  '{0} does not allow this token to do that. It said: {1}': '{0} 不允许此令牌执行该操作。它的答复：{1}',
  'answered with an error. It said: {0}': '返回了错误。它的答复：{0}',
  'The token for {0} lacks the scope repo.': '{0} 的令牌缺少权限范围 repo。',
  'its pipeline must succeed first': '其流水线必须先成功',
  'its pipeline is still running': '其流水线仍在运行',
  'it conflicts with its base': '它与基础分支冲突',
  'its threads must be resolved first': '其讨论必须先解决',
  'it is still a draft': '它仍是草稿',
  'it must be rebased first': '它必须先变基',
  'it needs more approvals': '它需要更多批准',
  'it is not open': '它不是打开状态',
  'a reviewer asked for changes': '有评审者要求修改',
  '{0} refused to merge: {1}.': '{0} 拒绝合并：{1}。',
  'this account may not merge into {0}': '此账户不能合并到 {0}',
  'its merge status is {0}': '其合并状态是 {0}',
  'the project\'s settings do not allow the method "{0}"': '项目的设置不允许“{0}”方式',
  'The token for {0} lacks the scope api.': '{0} 的令牌缺少权限范围 api。',
  '{0} was added as {1}. Remove it first.': '{0} 已作为 {1} 添加。请先移除。',
  'The key that the secret comes from is missing. Enter the token again first.':
    '用于生成该密钥的主密钥丢失。请先重新输入令牌。',
  'This project has no such forge. It may have been removed.': '此项目没有该代码托管平台。它可能已被移除。',
  'The stored token cannot be decrypted, because the data folder’s forge-tokens.key is missing or is another one, as after a restore. Enter the token again in Settings, or put that file back.':
    '无法解密已保存的令牌，因为数据文件夹中的 forge-tokens.key 丢失或已不是原来那个（例如恢复备份之后）。请在“设置”中重新输入令牌，或把该文件放回。',
  'The key for forges’ tokens, {0}, is damaged. Put your copy back, or delete it and enter the tokens again.':
    '代码托管平台令牌的密钥 {0} 已损坏。请放回你的副本，或删除它并重新输入令牌。',
  'Commit {0} could not be put into the task’s checkout.': '无法把提交 {0} 放入任务的检出。',
  'Code from a fork runs only in the sandbox, and none can start here. {0}':
    '来自分叉仓库的代码只在沙箱中运行，而这里无法启动沙箱。{0}',
  'This task no longer follows its pull request: another task does, or the forge was removed.':
    '此任务不再跟踪其拉取请求：已由另一个任务跟踪，或代码托管平台已被移除。',
  'The base branch could not be fetched. {0}': '无法获取基础分支。{0}',
  'The forge did not hand out commit {0}. It is tried again at the next poll.':
    '代码托管平台没有提供提交 {0}。下次轮询时会重试。',
  'The repository does not fetch the base branch, {0}. Check its remote’s settings.':
    '仓库没有获取基础分支 {0}。请检查其远程仓库的设置。',
  'The pull request shares no commit with {0}. A shallow clone may lack it.':
    '该拉取请求与 {0} 没有共同的提交。浅克隆可能缺少它。',
  'That is not the address of an issue or a pull request. Give one such as https://github.com/acme/shop/issues/12.':
    '这不是议题或拉取请求的地址。请填写类似 https://github.com/acme/shop/issues/12 的地址。',
  '{0} is not one of this project’s forges, so nothing was fetched. An owner can add the forge in Settings, or with "taskproof forge add".':
    '{0} 不是此项目的代码托管平台，因此没有获取任何内容。所有者可以在“设置”中或用 "taskproof forge add" 添加。',
  'Code from a fork is allowed in a browser only. Open the task there.':
    '来自分叉仓库的代码只能在浏览器中允许。请在那里打开任务。',
  'This pull request is not from a fork, and needs no allowance.': '此拉取请求不是来自分叉仓库，无需允许。',
  'The pull request has a newer commit, {0}. Nothing was allowed: read that one first.':
    '该拉取请求有更新的提交 {0}。没有允许任何内容：请先阅读该提交。',
  'name the agent that is to work on the issue.': '请指定处理该议题的智能体。',
  'Pull request #{0} is {1}, so there is nothing to prove.': '拉取请求 #{0} 的状态是“{1}”，没有可验证的内容。',
  '{0} is not one of this project’s repositories. Ask an owner to add it in Settings, or with "taskproof repo add".':
    '{0} 不是此项目的仓库。请让所有者在“设置”中或用 "taskproof repo add" 添加。',
  '{0} is on none of this project’s forges. An owner can add its forge in Settings.':
    '{0} 不在此项目的任何代码托管平台上。所有者可以在“设置”中添加其代码托管平台。',
  'This task proves no pull request.': '此任务没有验证任何拉取请求。',
  'This task works on its parent’s branch. Open the pull request from the parent.':
    '此任务在其父任务的分支上工作。请从父任务创建拉取请求。',
  '{0} pushes to a remote that is not on the same forge as its base. Change git’s pushRemote or pushDefault.':
    '{0} 推送到的远程仓库与其基础分支不在同一个代码托管平台上。请更改 git 的 pushRemote 或 pushDefault。',
  'Someone else wrote this pull request. This task only proves it.': '此拉取请求是别人写的。此任务只负责验证。',
  'This repository is on no forge. Add one in Settings.': '此仓库不在任何代码托管平台上。请在“设置”中添加。',
  '{0} does not allow that way of merging. It allows: {1}.': '{0} 不允许这种合并方式。它允许：{1}。',
  'This task has no open pull request on a forge.': '此任务在代码托管平台上没有打开的拉取请求。',
};
