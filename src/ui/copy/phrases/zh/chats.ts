export const chats = {
  'a scheduled run': '定时运行',
  'a contract’s attempt': '合约的尝试',
  'This chat belongs to {0}, so it cannot be edited or forked.': '此对话属于{0}，因此不能编辑或分叉。',
  'This chat has no message {0}.': '此对话没有消息 {0}。',
  'Nothing had been sent to the agent by then. Pick a later message.':
    '那时还没有向智能体发送任何内容。请选择更晚的消息。',
  '{0} is still working on that turn. Wait for it, or stop it.': '{0} 仍在处理那一轮。请等待，或停止它。',
  'This task works in your own checkout, whose files Taskproof never replaces.':
    '此任务在你自己的检出中工作，Taskproof 从不替换其中的文件。',
  'This task has no repository, so no snapshot holds its files as they were at that message.':
    '此任务没有仓库，因此没有快照保存那条消息时的文件。',
  'No snapshot holds the files as they were at that message.': '没有快照保存那条消息时的文件。',
  '{0} To go on all the same, use --keep-files.': '{0}若仍要继续，请使用 --keep-files。',
  'The workspace has no file {0}.': '工作区中没有文件 {0}。',
  'Several files are called {0}. Open one in Files:\n{1}': '有多个文件名为 {0}。请在“文件”中打开其中一个：\n{1}',
  'An edit has already replaced this chat. Edit the chat that took its place.':
    '此对话已被一次编辑取代。请编辑取代它的对话。',
  'Message {0} was not sent to the agent.': '消息 {0} 没有发送给智能体。',
  '{0} is working. Wait for its turn to end, or stop it.': '{0} 正在工作。请等它这一轮结束，或停止它。',
  'The server is stopping. The import goes on at its next start.': '服务器正在停止。导入会在下次启动时继续。',
  'Only an observed task can be linked to another.': '只有观察到的任务才能关联到另一个任务。',
  'A task cannot continue itself. Pick another.': '任务不能接续自己。请另选一个。',
  'No such session is linked to this task.': '此任务没有关联该会话。',
  'This task has no session from a log to continue.': '此任务没有可继续的日志会话。',
  'This project has the sandbox on (Settings, Sandbox), and a sandbox cannot read a conversation in your home folder. Resume it in the client itself.':
    '此项目开启了沙箱（“设置”中的“沙箱”），而沙箱无法读取你主文件夹中的对话。请在客户端本身中继续。',
  'The session’s folder {0} is gone. Put it back.': '会话的文件夹 {0} 不见了。请把它放回。',
  'The session’s folder is not in its log. Resume it in the client itself.':
    '会话的日志里没有它的文件夹。请在客户端本身中继续。',
  'needs a letter or a digit. Punctuation and symbols are not searched.': '需要包含字母或数字。标点和符号不会被搜索。',
  'Nothing has been sent in this chat yet.': '此对话还没有发送过任何内容。',
  'No such request is open: it was already answered, or its turn has ended.':
    '没有这样的待处理请求：它已被答复，或那一轮已结束。',
  'The agent offers only: {0}.': '智能体只提供：{0}。',
  'That question is closed: it was answered, or a newer turn began.': '该问题已关闭：它已被回答，或新的一轮已开始。',
  'The agent has no {0}. It offers: {1}.': '智能体没有 {0}。它提供：{1}。',
  'option "{0}"': '选项“{0}”',
  'The option "{0}" is of a type that Taskproof cannot set.': '选项“{0}”的类型是 Taskproof 无法设置的。',
  'The agent is starting. Set its {0} once it is ready.': '智能体正在启动。请在它就绪后再设置其 {0}。',
  'This task has no chat yet. Send a message to start one.': '此任务还没有对话。发送一条消息即可开始。',
  'has no agent': '没有智能体',
  'The snapshot that the files were to go back to is gone. Start a new agent.':
    '文件要回到的快照不见了。请启动新的智能体。',
  'A scheduled run is using this chat. You can go on with it once the run is done with it.':
    '定时运行正在使用此对话。等它用完后，你就可以继续。',
  'An edit has replaced this chat. Write in the one that took its place, or fork it.':
    '此对话已被一次编辑取代。请在取代它的对话中发言，或分叉它。',
  'has failed': '已失败',
  'was cancelled': '已取消',
  'This session {0}. Restart it ("taskproof chat restart"), or start a new agent.':
    '此会话{0}。请重启它（"taskproof chat restart"），或启动新的智能体。',
  'There is no file {0}.': '没有文件 {0}。',
  '{0} is editing this message.': '{0} 正在编辑此消息。',
  'The queue is at its limit of {0} messages. Remove one, or wait for the agent.':
    '队列已达 {0} 条消息的上限。请移除一条，或等待智能体。',
  'That message is no longer in the queue: it was sent or removed.': '该消息已不在队列中：它已被发送或移除。',
  'No such question is open: it was answered or withdrawn, or its turn has ended.':
    '没有这样的待处理问题：它已被回答或撤回，或那一轮已结束。',
  '{0} is the agent that reached its limit. Pick another, or try it now.':
    '{0} 正是达到上限的智能体。请另选一个，或立即重试它。',
  'This chat is not waiting for a usage limit. It may have gone on already.':
    '此对话没有在等待用量上限。它可能已经继续了。',
  'The agent did not say when its limit resets. Choose a delay, or try it now.':
    '智能体没有说明其上限何时重置。请选择等待时长，或立即重试。',
};
