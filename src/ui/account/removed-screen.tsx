import { UserX } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { Button } from '../kit/button';
import { EmptyState } from '../kit/feedback';
import { SignOutButton } from './sign-out-button';

export default function RemovedScreen({ hasOthers }: { hasOthers: boolean }) {
  const t = useTranslations('projects');
  return (
    <main className="flex h-dvh">
      <EmptyState icon={UserX} title={t('goneTitle')} hint={t('goneHint')}>
        {hasOthers && (
          <Button variant="primary" onClick={() => location.assign('/')}>
            {t('goOn')}
          </Button>
        )}
        <SignOutButton />
      </EmptyState>
    </main>
  );
}
