import type { notifications as english } from '../en/notifications';

export const notifications: typeof english = {
  permission: '请求许可',
  question: '有问题要问你',
  approval: '有一次尝试等待批准',
  failed_check: '检查未通过',
  failed: '出错并已停止',
  blocked: '已受阻',
  finished: '已结束，轮到你了。',
  mention: '有人提到了你',
  review_request: '有人请你评审',
  approved: '已批准',
  changes_requested: '有人要求修改',
  test: '此设备可以接收通知。',
};
