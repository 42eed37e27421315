import { parse } from 'hono/utils/cookie';
import { PROJECT_HEADER } from '@/domain/local-api';
import type { Credentials } from '../team/authenticator';

export const SIGN_IN_COOKIE = 'taskproof_sign_in';

export function credentialsOf(header: (name: string) => string | undefined): Credentials {
  const project = header(PROJECT_HEADER);
  return {
    bearer: header('authorization')?.match(/^Bearer +(.*)$/i)?.[1],
    cookie: parse(header('cookie') ?? '')[SIGN_IN_COOKIE],
    project: project && Buffer.from(project, 'base64url').toString().replaceAll('\0', ''),
  };
}
