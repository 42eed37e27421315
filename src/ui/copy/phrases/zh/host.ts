export const host = {
  '"{0}" is not on the PATH of this task’s runner. Install the agent there, or in the container’s image.':
    '此任务的运行器的 PATH 中没有“{0}”。请在运行器上或容器的镜像中安装该智能体。',
  'There is no runner {0}.': '没有运行器 {0}。',
  'add a runner': '添加运行器',
  'is the name of another runner': '已是另一个运行器的名称',
  'must be 1 to 40 letters, digits and ._-': '必须是 1 到 40 个字母、数字或 ._-',
  'must name an image, such as taskproof:latest': '必须是镜像名称，例如 taskproof:latest',
  'needs a task with a repository and a workspace of its own': '仅适用于有仓库且有独立工作区的任务',
  'cannot be given, because a repository of this task runs in containers': '不能指定，因为此任务的某个仓库在容器中运行',
  'cannot be given for a pull request': '不能用于拉取请求',
  'is the label of no runner of this project': '不是此项目任何运行器的标签',
  'Moving the submodules': '移动子模块',
  'This task works in your own checkout of {0}, whose files Taskproof never replaces. Use git there, or fork the task.':
    '此任务在你自己的 {0} 检出中工作，Taskproof 从不替换其中的文件。请在那里使用 git，或分叉此任务。',
  'HEAD of {0} names no commit.': '{0} 的 HEAD 没有指向任何提交。',
  '{0} was refused in {1}. {2}': '{0}在 {1} 中被拒绝。{2}',
  'The commit': '提交',
  'This task works in your own checkout of {0}, so it has no branch of its own to merge. Use Commit and Push.':
    '此任务在你自己的 {0} 检出中工作，没有可合并的独立分支。请使用“提交”和“推送”。',
  'The merge': '合并',
  '{0} is a clone that only Taskproof sees, so a merge there would reach nobody. Push the branch, or open a pull request.':
    '{0} 是只有 Taskproof 能看到的克隆，在那里合并不会到达任何人。请推送分支，或创建拉取请求。',
  'GitHub’s "gh" is not installed on the server. Install it and sign in, or use Push.':
    '服务器上没有安装 GitHub 的 "gh"。请安装并登录，或使用“推送”。',
  'A pull request needs a branch as its base, and {0} of {1} is none. Use Push instead.':
    '拉取请求需要以分支为基础，而 {1} 的 {0} 不是分支。请改用“推送”。',
  'The pull request': '拉取请求',
  'Taskproof cannot ask for a password. Give the account that runs the server a git credential helper or an SSH key for this remote.':
    'Taskproof 无法询问密码。请为运行服务器的账户配置此远程仓库的 git 凭据助手或 SSH 密钥。',
  'The forge did not accept the token. Give Taskproof one that may write to this repository.':
    '代码托管平台不接受该令牌。请给 Taskproof 一个可写入此仓库的令牌。',
  'The remote branch has commits that this workspace lacks, and they were left as they are.':
    '远程分支上有此工作区没有的提交，它们保持原样。',
  '{0} is on no branch. Switch to one in the terminal first.': '{0} 不在任何分支上。请先在终端中切换到一个分支。',
  '{0} has no remote to push to. Add one with "git remote add".':
    '{0} 没有可推送的远程仓库。请用 "git remote add" 添加。',
  'The push': '推送',
  'This was the personal token of {0}, not the project’s.': '所用的是 {0} 的个人令牌，而不是项目的令牌。',
  '{0} has unresolved conflicts. Resolve them, and mark each with "git add":\n{1}':
    '{0} 有未解决的冲突。请解决，并用 "git add" 逐个标记：\n{1}',
  '{0} is in the middle of a rebase. Finish or abort it first.': '{0} 正在变基。请先完成或中止。',
  'In {0}, {1} is a repository of its own, and a commit would hold none of its work. Push that work, or remove its .git.':
    '{0} 中的 {1} 是一个独立的仓库，提交不会包含其中的工作。请推送那些工作，或删除它的 .git。',
  '{0} has no local branch {1} to merge into. Use Push instead.': '{0} 没有可合并到的本地分支 {1}。请改用“推送”。',
  '{0} of {1} is being rebased. Merge once that is over.': '{1} 的 {0} 正在变基。请在结束后再合并。',
  'Merging into {0} of {1} conflicts, so nothing was merged:\n{2}':
    '合并到 {1} 的 {0} 时有冲突，因此没有合并任何内容：\n{2}',
  'Your checkout of {0} has uncommitted edits in files that this merge changes. Commit or stash them first:\n{1}':
    '你的 {0} 检出中有未提交的修改，而此次合并会改动这些文件。请先提交或储藏：\n{1}',
  '{0} does not exist, or is a link to nothing.': '{0} 不存在，或是一个失效的链接。',
  '{0} is a link that leads out of the workspace.': '{0} 是指向工作区之外的链接。',
  '{0} cannot be read ({1}).': '无法读取 {0}（{1}）。',
  'The folder': '该文件夹',
  '{0} is not a plain file.': '{0} 不是普通文件。',
  'The workspace has no checkout.': '工作区没有检出。',
  'The task’s folder was moved or deleted. Put it back.': '任务的文件夹已被移动或删除。请把它放回。',
  'There is no file {0} beside the repositories.': '仓库之外没有文件 {0}。',
  '{0} is larger than the limit of {1}.': '{0} 超过了 {1} 的上限。',
  'git is not installed on the server. Install it and try again.': '服务器上没有安装 git。请安装后重试。',
  'git failed: {0}': 'git 失败：{0}',
  'is neither in the task’s checkout nor in yours. Install the hooks in one of them':
    '既不在任务的检出中，也不在你的检出中。请在其中之一安装钩子',
  'is not in the task’s checkout, and a sandbox cannot read yours. Install the hooks in the repository’s set-up command':
    '不在任务的检出中，而沙箱无法读取你的检出。请在仓库的初始化命令中安装钩子',
  'The hook {0} cannot run: core.hooksPath is {1}, which {2}, or unset core.hooksPath.':
    '钩子 {0} 无法运行：core.hooksPath 是 {1}，它{2}，或取消 core.hooksPath。',
  'git could not merge (this needs git 2.38 or newer): {0}': 'git 无法合并（需要 git 2.38 或更新版本）：{0}',
  '{0} has no branch named {1}.': '{0} 没有名为 {1} 的分支。',
  'The git directory of {0} is damaged: HEAD names no commit.': '{0} 的 git 目录已损坏：HEAD 没有指向任何提交。',
  '{0} minutes': '{0} 分钟',
  '{0} s': '{0} 秒',
  'It was stopped after {0}.': '它在 {0}后被停止。',
  'It exited with code {0}.': '它以代码 {0} 退出。',
  'The new process could not be identified, so it was not run.': '无法识别新进程，因此没有运行它。',
  'The server is shutting down.': '服务器正在关闭。',
  'Taskproof did not clone {0}, so it stays.': '{0} 不是 Taskproof 克隆的，因此保留。',
  '{0} is not the full name of a ref.': '{0} 不是引用的全名。',
  '{0} has no remote to fetch {1} from.': '{0} 没有可获取 {1} 的远程仓库。',
  '{0} is not a commit.': '{0} 不是提交。',
  'is not an absolute path. Give the full path of a git repository on the server.':
    '不是绝对路径。请填写服务器上 git 仓库的完整路径。',
  'does not exist on the server. Give the path of a git repository.': '在服务器上不存在。请填写 git 仓库的路径。',
  'is a file, not a git repository. Give the repository’s folder.': '是文件，不是 git 仓库。请填写仓库所在的文件夹。',
  'is not a git repository that can be used. Run "git init" there, or pick another folder. ({0})':
    '不是可用的 git 仓库。请在那里运行 "git init"，或选择其他文件夹。（{0}）',
  'has no commits yet. Make a first commit, then try again.': '还没有提交。请先做一次提交，然后重试。',
  '{0} is in a sandboxed workspace. Name the repository that it was made from, and start from its task.':
    '{0} 位于沙箱工作区中。请指定它的来源仓库，并从它的任务开始。',
  '{0} is not an absolute path. Begin with / or ~.': '{0} 不是绝对路径。请以 / 或 ~ 开头。',
  'may not be read by the account that runs the server.': '不允许运行服务器的账户读取。',
  'is no folder on the server.': '不是服务器上的文件夹。',
  'which overlaps Taskproof’s data folder': '它与 Taskproof 的数据文件夹重叠',
  'which holds the home folder': '它包含主文件夹',
  'which holds programs that the server runs': '它包含服务器要运行的程序',
  'because the server runs git unconfined in that repository': '因为服务器会在该仓库中不受限制地运行 git',
  'is not an absolute path. Give the full path on the server.': '不是绝对路径。请填写服务器上的完整路径。',
  'does not exist on the server.': '在服务器上不存在。',
  'is in Taskproof’s data folder, which no sandbox may read.': '位于 Taskproof 的数据文件夹中，任何沙箱都不能读取。',
  'is the whole home folder, with its keys and sign-ins. Name the files or folders that are needed.':
    '是整个主文件夹，其中有密钥和登录信息。请只指定需要的文件或文件夹。',
  'would replace a folder that each sandbox has its own of. Name something narrower.':
    '会替换每个沙箱各自独有的文件夹。请指定更小的范围。',
  'is a path that an agent can turn into a link to something else. Name one that no agent writes.':
    '是智能体可以改成链接的路径。请指定智能体不能写入的路径。',
  'The sandbox (Settings, Sandbox) cannot work in place in {0}, {1}. Use a task’s own workspace, or another folder.':
    '沙箱（“设置”中的“沙箱”）不能直接在 {0} 中工作，{1}。请使用任务自己的工作区，或其他文件夹。',
  'The task’s folder was moved, deleted or replaced by a link. Put it back.':
    '任务的文件夹已被移动、删除或换成链接。请把它放回。',
  'The server’s helper process stopped ({0}). Try again.': '服务器的辅助进程已停止（{0}）。请重试。',
};
