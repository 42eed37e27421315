export const workspaces = {
  'This task works in your own checkout of {0}, so it has no branch of its own to update. Use git there.':
    '此任务在你自己的 {0} 检出中工作，没有可更新的独立分支。请在那里使用 git。',
  '{0}\nAlready updated: {1}.': '{0}\n已更新：{1}。',
  'The merge of {0} was given up before it was committed.': '{0} 的合并在提交之前被放弃了。',
  'This would overwrite ignored files of {0}, which no snapshot holds. Move them away first:\n{1}':
    '这会覆盖 {0} 中被忽略的文件，而快照里没有它们。请先移走：\n{1}',
  '{0} was edited while it was being updated. Look at its changes, and update again.':
    '{0} 在更新期间被修改了。请查看其更改，然后再次更新。',
  '{0} has changed since, so nothing was done. Look at it again.':
    '{0} 此后已有变化，因此没有执行任何操作。请重新查看。',
  '{0} is not a plain folder.': '{0} 不是普通文件夹。',
  '{0} cannot be written ({1}).': '无法写入 {0}（{1}）。',
  '{0} is not UTF-8 text, so saving it here would damage it.': '{0} 不是 UTF-8 文本，在这里保存会损坏它。',
  'git converts {0} when it stores it, so it can only be reverted whole.':
    'git 存储 {0} 时会转换它，因此只能整个还原。',
  '{0} was added, deleted or replaced, so it can only be reverted whole.':
    '{0} 是新增、删除或替换的文件，因此只能整体还原。',
  'Another file now has the old name. Revert {0} first.': '原来的文件名已被另一个文件占用。请先还原 {0}。',
  'git does not track {0}, so it cannot be reverted.': 'git 没有跟踪 {0}，因此无法还原。',
  'git holds no such image of {0}.': 'git 中没有 {0} 的这张图片。',
  '{0} is being updated. Finish that first.': '{0} 正在更新。请先完成更新。',
  '{0} was deleted, so there is nothing to take.': '{0} 已被删除，没有可取回的内容。',
  '{0} has no commits to push.': '{0} 没有可推送的提交。',
  'A push now goes to {0}, and not to {1}. Use Push.': '现在推送会去往 {0}，而不是 {1}。请使用“推送”。',
  '{0} has no branch of the task’s.': '{0} 没有此任务的分支。',
  'That clone ended when the server was restarted. Add the repository again.':
    '该克隆在服务器重启时结束了。请重新添加仓库。',
  ' ({0} archived)': '（{0} 个已归档）',
  'It has 1 task{0} to delete.': '它还有 1 个任务{0}需要删除。',
  'It has {0} tasks{1} to delete.': '它还有 {0} 个任务{1}需要删除。',
  'It has 1 schedule to delete.': '它还有 1 个计划需要删除。',
  'It has {0} schedules to delete.': '它还有 {0} 个计划需要删除。',
  'Workflows are synced from it; remove that source.': '有工作流从它同步；请移除该来源。',
  '{0} is in use, so it was not removed.': '{0} 正在使用中，因此没有移除。',
  '{0} is not one of this project’s repositories. Ask an owner to add it.': '{0} 不是此项目的仓库。请让所有者添加。',
  'The clone was cancelled.': '克隆已取消。',
  '{0} could not be cloned. {1}': '无法克隆 {0}。{1}',
  '{0} has no remote to fetch. Add one with "git remote add".':
    '{0} 没有可获取的远程仓库。请用 "git remote add" 添加。',
  'A project has at most {0} {1}. Remove one first.': '一个项目最多有 {0} 个{1}。请先移除一个。',
  '{0} is not among the sandbox’s {1}.': '{0} 不在沙箱的{1}之中。',
  'The sandbox was not switched on. {0}': '沙箱没有开启。{0}',
  'allowed hosts': '允许的主机',
  mounts: '挂载',
  'The request for {0} was already answered.': '对 {0} 的请求已经答复过了。',
  'The files of {0} have changed since, so nothing was pushed.': '{0} 的文件此后已有变化，因此没有推送任何内容。',
  '{0}\nAlready done: {1}.': '{0}\n已完成：{1}。',
  'An agent, a check, a set-up, a preview or a terminal is using this workspace, so nothing was deleted. End it, or try again later.':
    '有智能体、检查、初始化、预览或终端正在使用此工作区，因此没有删除任何内容。请结束它，或稍后重试。',
  'This workspace could not be opened. Retry or recreate it first.': '无法打开此工作区。请先重试或重建。',
  '{0} of {1} could not be fetched. {2}': '无法获取 {1} 的 {0}。{2}',
  '{0} has no remote. Add one with "git remote add".': '{0} 没有远程仓库。请用 "git remote add" 添加。',
  'The repository is being removed.': '仓库正在被移除。',
  'a task borrows its parent’s workspace, and no other. Name the parent.':
    '任务只能借用其父任务的工作区。请指定父任务。',
  'This pull request comes from a fork. Nothing of it is checked out until a member has allowed its commit.':
    '此拉取请求来自分叉仓库。在成员允许其提交之前，不会检出任何内容。',
  'The pull request’s commit has not been brought in yet.': '拉取请求的提交还没有取回。',
  'This task only proves someone else’s pull request, so it commits, updates, pushes and merges nothing. Do that on the forge.':
    '此任务只验证别人的拉取请求，因此不会提交、更新、推送或合并。请在代码托管平台上操作。',
  'An update of {0} was cut short. Press Update to finish it.': '{0} 的一次更新被中断了。请按“更新”来完成。',
  '{0} is no longer on {1}, so nothing was pushed.': '{0} 已不在 {1} 上，因此没有推送任何内容。',
  'There is no repository {0}.': '没有仓库 {0}。',
  'The workspace was archived or closed while it was opening.': '工作区在打开期间被归档或关闭了。',
  'This workspace has no snapshot {0}.': '此工作区没有快照 {0}。',
  'This would overwrite ignored files, which no snapshot holds. Move them away first:\n{0}':
    '这会覆盖被忽略的文件，而快照里没有它们。请先移走：\n{0}',
  'git could not save every file of {0}, so none was replaced.': 'git 无法保存 {0} 的全部文件，因此没有替换任何文件。',
  'You are no longer a member here.': '你已不是这里的成员。',
  'This task is archived. Unarchive it to open its workspace.': '此任务已归档。请取消归档以打开其工作区。',
  'The workspace is still being archived. Try again in a moment.': '工作区仍在归档中。请稍后重试。',
  'That repository is not part of this task.': '该仓库不属于此任务。',
  '{0} is working in this workspace. Wait for its turn to end, or stop it.':
    '{0} 正在此工作区中工作。请等它这一轮结束，或停止它。',
  'An attempt is running on this workspace’s task. Wait for it, or cancel it.':
    '此工作区的任务上有尝试正在运行。请等待，或取消它。',
  'At most {0} terminals can be open. Close one first.': '最多只能打开 {0} 个终端。请先关闭一个。',
  'That terminal was closed.': '该终端已关闭。',
  'The workspace was just closed. Try again.': '工作区刚刚关闭。请重试。',
  'The workspace’s set-up is still running. Wait for it, or skip it.': '工作区的初始化仍在运行。请等待，或跳过它。',
  'This task has no repository, and so no workspace.': '此任务没有仓库，因此没有工作区。',
  'This task has no workspace yet. One is made when an agent starts.': '此任务还没有工作区。智能体启动时会创建。',
};
