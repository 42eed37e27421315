import type { Notice } from '@agentclientprotocol/sdk';
import type { NoticeCode } from '@/domain/notice';

const NOTICE_CHARACTERS = 10_000;

/** An agent's notice as one of ours. A severity that we do not know is shown as a plain remark. */
export function readNotice({ severity, title, description }: Notice): { code: NoticeCode; cause: string } {
  const whole = [title, description].filter(Boolean).join('\n');
  const cause = whole.length > NOTICE_CHARACTERS ? `${whole.slice(0, NOTICE_CHARACTERS)}…` : whole;
  if (severity === 'error') return { code: 'agent_error', cause };
  return { code: severity === 'warning' ? 'agent_warning' : 'agent_remark', cause };
}
