export const runs = {
  '{0} It takes no new approval.': '{0}它不再接受新的批准。',
  'That approval has expired. Request a new one.': '该批准已过期。请重新申请。',
  'The attempt has ended.': '该尝试已结束。',
  'The attempt is already running.': '该尝试已在运行。',
  'The attempt is already approved.': '该尝试已获批准。',
  'The attempt was rejected. Retry it to ask again.': '该尝试已被拒绝。重试即可再次申请。',
  'No approval was requested for the attempt. Request one first.': '还没有为该尝试申请批准。请先申请。',
  'No attempt goes by {0}. "taskproof control status" lists them.':
    '没有名为 {0} 的尝试。"taskproof control status" 会列出全部尝试。',
  'The attempt has already ended.': '该尝试已经结束。',
  'It was already retried, as {0}.': '它已重试过，即 {0}。',
  'The attempt has not ended. Wait for it, or cancel it.': '该尝试尚未结束。请等待，或取消它。',
  'There is no agent "{0}". Add it with "taskproof control register-agent" or "taskproof agent add".':
    '没有智能体“{0}”。请用 "taskproof control register-agent" 或 "taskproof agent add" 添加。',
  'There is no workspace "{0}". Add it with "taskproof control register-workspace".':
    '没有工作区“{0}”。请用 "taskproof control register-workspace" 添加。',
  'The directory of workspace "{0}" is gone. Put it back, or register it anew.':
    '工作区“{0}”的目录不见了。请把它放回，或重新注册。',
  'The task is {0}. Reopen it first.': '任务的状态是“{0}”。请先重新打开。',
  'runs no attempt': '不运行尝试',
  'The attempt was already launched or ended. Retry makes a new one.': '该尝试已启动或已结束。重试会创建新的尝试。',
  'The task is waiting for another task, or for a free slot.': '任务正在等待另一个任务或空闲名额。',
  'An agent is working on this task. Wait for it, or stop it.': '有智能体正在处理此任务。请等待，或停止它。',
  'The attempt is on policy hold: its approval was rejected. Retry it to ask again.':
    '该尝试因策略而搁置：其批准被拒绝。重试即可再次申请。',
  'The attempt is awaiting approval. Decide that first.': '该尝试正在等待批准。请先做出决定。',
  'The attempt’s approval has expired. Request a new one.': '该尝试的批准已过期。请重新申请。',
  'An attempt that may write needs an approval. Request one first.': '可写入的尝试需要批准。请先申请。',
  'Another project is running an attempt in that directory. Wait for it.': '另一个项目正在该目录中运行尝试。请等待。',
  '{0} is running in that workspace. Wait for it, or cancel it.': '{0} 正在该工作区中运行。请等待，或取消它。',
  '{0} is at revision {1}, not {2}. Look at it again first.': '{0} 的版本是 {1}，而不是 {2}。请先重新查看。',
  '{0} is not the full path of a directory.': '{0} 不是目录的完整路径。',
  'it holds Taskproof’s own data folder. Name a directory that does not.':
    '它包含 Taskproof 自己的数据文件夹。请指定不包含它的目录。',
  'The attempt was ended before it launched.': '该尝试在启动前被结束了。',
  'Preflight refused. {0} Retry plans it anew.': '预检未通过。{0}重试会重新规划。',
  'The files cannot be read, so read-only could not be checked.': '无法读取文件，因此无法检查是否只读。',
  'This schedule was cancelled for good. Copy it instead.': '此计划已被永久取消。请改为复制它。',
  'The schedule was edited after you opened it. Start over from its present state, and make your change again.':
    '计划在你打开后被编辑过。请从当前状态重新开始，再做一次修改。',
  'Its run is under way. Change the time once that has ended.': '它的运行正在进行。请在结束后再更改时间。',
  'Its last run stopped with unknown effects. Retry or reconcile that run before you give the task a new time.':
    '它上次运行停止时影响未知。请先重试或核对那次运行，再为任务设定新时间。',
  'This work is already completed. Copy the schedule to run it again.': '这项工作已经完成。复制该计划即可再次运行。',
  'The run is {0}, so there is nothing to retry.': '运行的状态是“{0}”，没有可重试的内容。',
  'The task has expired. Edit its expiry, then retry.': '任务已过期。请编辑其过期时间后重试。',
  'Another run of this task is under way. Retry once it has ended.': '此任务的另一次运行正在进行。请在结束后重试。',
  'The task is {0}. Copy it to run it again.': '任务的状态是“{0}”。复制它即可再次运行。',
  'This run’s files were archived or deleted. Retry the whole run instead.':
    '这次运行的文件已被归档或删除。请改为重试整个运行。',
  'The task has been given a new time since this run. Its next run takes the place of a retry.':
    '任务在这次运行之后设定了新时间。它的下次运行将取代重试。',
  '{0} was already used for another answer in this run. Use a new key.':
    '{0} 已用于这次运行中的另一个回答。请使用新的键。',
  'that is not the question that this run waits on. It may be answered already.':
    '这不是此运行正在等待的问题。它可能已被回答。',
  'that question has expired.': '该问题已过期。',
  'The run is {0}, and has no interrupted node to reconcile.': '运行的状态是“{0}”，没有需要核对的中断节点。',
  'There is no run {0}.': '没有运行 {0}。',
  'this run has no node "{0}".': '此运行没有节点“{0}”。',
  'The task that held this run’s workspace was deleted.': '持有此运行工作区的任务已被删除。',
  '{0} was already used in this workspace with different input. Use a new key.':
    '{0} 已在此工作区中用于不同的输入。请使用新的键。',
  'The task is {0}, with no slot left to {1}.': '任务的状态是“{0}”，没有剩余的时段可供{1}。',
  'The run {0} left a node with unknown effects. Look at its work, reconcile it, then resume.':
    '运行 {0} 留下了影响未知的节点。请查看其工作并核对，然后恢复。',
  'must be an absolute directory.': '必须是绝对目录。',
  '{0} is not a directory on the server.': '{0} 不是服务器上的目录。',
  'a sandboxed agent has worked in {0}, and may have written its git settings, which the server would act on. If you trust them, add it with "taskproof repo" first.':
    '沙箱中的智能体曾在 {0} 中工作，可能改写了服务器会采用的 git 设置。如果你信任这些设置，请先用 "taskproof repo" 添加它。',
  'must have each number in its range, and name a day that exists': '的每个数字都必须在其范围内，且日期必须存在',
  'Or choose “Work in the folder itself”.': '也可以选择“直接在该文件夹中工作”。',
  'Or pass inPlace.': '或传入 inPlace。',
  '{0} is not committed, so no worktree would have it. Commit it, or choose “Work in the folder itself”.':
    '{0} 尚未提交，因此任何工作树中都不会有它。请提交，或选择“直接在该文件夹中工作”。',
  '{0} is not committed, so no worktree would have it. Commit it, or pass inPlace.':
    '{0} 尚未提交，因此任何工作树中都不会有它。请提交，或传入 inPlace。',
  'must follow the first slot, which is {0}.': '必须晚于第一个时段，即 {0}。',
  'The server has its limit of {0} live schedules. Cancel one.': '服务器上生效的计划已达 {0} 个的上限。请取消一个。',
  'There is no scheduled task {0}.': '没有定时任务 {0}。',
  'must be in the future. It is now {0}.': '必须是将来的时间。现在是 {0}。',
  '"{0}" is not an IANA name, such as Europe/Berlin.': '“{0}”不是 IANA 时区名，例如 Europe/Berlin。',
  'must have five fields, from minute to weekday.': '必须有五个字段，从分钟到星期。',
};
