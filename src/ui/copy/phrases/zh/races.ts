export const races = {
  'a race takes 2 to {0} entrants, the task’s own agent included':
    '一场竞赛需要 2 到 {0} 名参赛者（含任务自己的智能体）',
  'a race needs a repository, for its entrants to start from.': '竞赛需要一个仓库，作为参赛者的起点。',
  'a pull request’s task has no agent, so it cannot be a race.': '拉取请求的任务没有智能体，因此不能作为竞赛。',
  'each entrant needs its own workspace, so none can borrow.': '每名参赛者都需要自己的工作区，因此不能借用。',
  'the step “{0}” only plans, and a race needs work that can be checked. Start in a later step.':
    '步骤“{0}”只做计划，而竞赛需要可以检查的成果。请从后面的步骤开始。',
  'This task is a race, and has no chat and no files until an entrant is kept. Go to an entrant, or keep one.':
    '此任务是一场竞赛，在保留某名参赛者之前没有对话，也没有文件。请打开某名参赛者，或保留其中之一。',
  'This race has no winner yet. Keep one of its entrants first.': '这场竞赛还没有胜者。请先保留一名参赛者。',
  'The race has not started. Move its task to a working step first.': '竞赛尚未开始。请先把它的任务移到工作步骤。',
  'This task is not a race.': '此任务不是竞赛。',
  'This race has no entrant {0}.': '这场竞赛没有参赛者 {0}。',
  '{0} is an entrant. Its race is the task {1}.': '{0} 是一名参赛者，它的竞赛是任务 {1}。',
  'This entrant was kept. Its work is in the task {0}.': '这名参赛者已被保留，它的成果在任务 {0} 中。',
  'An entrant {0}. Keep it, and go on in the task {1}.': '参赛者{0}。请保留它，然后在任务 {1} 中继续。',
  'keeps its agent': '不能更换智能体',
  'stays in its step': '不能离开所在步骤',
  'is reviewed only once it is kept': '只有被保留后才能评审',
  'A subtask works in this task’s workspace. Archive it before you take another entrant.':
    '有子任务正在使用此任务的工作区。请先归档它，再改选其他参赛者。',
  'An attempt waits for approval. Settle that before you take another entrant.':
    '有一次尝试正在等待批准。请先处理，再改选其他参赛者。',
  'is never completed': '不会被完成',
  'is deleted only with its race': '只能随竞赛一起删除',
  'is neither merged nor pushed': '不能合并或推送',
  '{0} has just been kept. Look at it before you take another instead.': '{0} 刚刚被保留。请先查看，再改选其他参赛者。',
  '{0} has done no work that could be kept.': '{0} 没有可以保留的成果。',
  '{0} is still working. Wait for its turn to end, or stop it.': '{0} 仍在工作。请等这一轮结束，或先停止它。',
  'This task’s agent or its checks are at work. Let them end before you take another entrant.':
    '此任务的智能体或检查正在运行。请等它们结束后再改选其他参赛者。',
  'This task has an open pull request. Close it before you take another entrant.':
    '此任务有未关闭的拉取请求。请先关闭它，再改选其他参赛者。',
};
