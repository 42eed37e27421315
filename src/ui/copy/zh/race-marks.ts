export const raceMarks = {
  raceBadge: {
    waiting: '竞赛 · {entrants, number} 名',
    running: '竞赛 · {ended, number}/{entrants, number} 已结束',
    examining: '竞赛 · 交叉检验中',
    ready: '竞赛 · 已有领先者',
    tie: '竞赛 · 并列',
    none_verified: '竞赛 · 均未通过验证',
    stopped: '竞赛 · 没有胜者',
    decided: '竞赛 · {entrants, number} 选 1',
  },
  raceBanner: {
    entrant: '这是竞赛的 {entrants, number} 名参赛者之一。',
    loser: '竞赛的 {entrants, number} 名参赛者中，保留的是另一名。',
    winner: '这份成果是从 {entrants, number} 名参赛者中保留的。',
    back: '返回竞赛',
    compare: '查看竞赛',
  },
};
