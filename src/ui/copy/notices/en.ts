import { noticeText } from '@/domain/notice';

/** Only for what is loaded by `withNoticeMessages`. */
export const en = {
  notice: noticeText,
};
