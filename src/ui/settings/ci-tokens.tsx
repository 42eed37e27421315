import { useTranslations } from 'use-intl';
import { Copyable } from '../kit/copyable';
import { TokenList } from './token-list';

const curlExample = (token: string) =>
  [
    `curl --fail-with-body ${location.origin}/v1/evidence`,
    `-H 'Authorization: Bearer ${token}'`,
    `-H 'Content-Type: application/json'`,
    `-d '{"commit": "'"$(git rev-parse HEAD)"'", "name": "tests", "status": "passed"}'`,
  ].join(' \\\n  ');

export function CiTokens() {
  const t = useTranslations('ciTokens');
  return (
    <TokenList service="ciTokens" example={(token) => <Copyable label={t('example')} text={curlExample(token)} />} />
  );
}
