import { Flag, FolderGit2, type LucideIcon, Play, Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useTranslations } from 'use-intl';
import { api, keyed } from '@/store/api';
import { rememberTasks, useRuntime } from '@/store/runtime-store';
import { Button } from '../kit/button';
import { Link } from '../kit/link';
import { useAction } from '../kit/use-action';
import { useIsPhone } from '../kit/use-media';
import { useDemoRace } from '../race/use-demo-race';
import { openNewTask } from '../shell/new-task';
import { showPanel } from '../task/shown-panel';

/** The board before its first task. */
export default function Welcome() {
  const t = useTranslations('welcome');
  const router = useRouter();
  const agents = useRuntime((state) => state.project.agents);
  const ready = agents.filter(({ kind, state }) => kind !== 'demo' && state === 'ready').map(({ name }) => name);
  const isSandboxed = useRuntime((state) => state.project.sandbox.settings.isOn);
  const isPhone = useIsPhone();
  const demo = useAction(async () => {
    const task = await api.project.startDemo.mutate(keyed({}));
    rememberTasks([task]);
    // A phone shows one panel, and the chat tells the story.
    if (!isPhone) showPanel(task.id, 'proof');
    router.push(`/tasks/${task.id}`);
  });
  const demoRace = useDemoRace();
  const linkTo = (href: string) => (text: ReactNode) => (
    <Link href={href} className="text-accent underline underline-offset-2">
      {text}
    </Link>
  );

  function ownHint() {
    if (ready.length === 0) return t.rich('ownHintNoAgent', { settings: linkTo('/settings') });
    if (!isSandboxed) return t('ownHint', { agents: ready.join(', ') });
    return t.rich('ownHintSandboxed', { agents: ready.join(', '), sandbox: linkTo('/settings/sandbox') });
  }

  return (
    <div className="flex flex-1 overflow-y-auto p-5">
      <div className="m-auto w-full max-w-2xl md:pb-16">
        <h2 className="font-semibold text-2xl tracking-tight">{t('title')}</h2>
        <p className="mt-2 max-w-lg text-[15px] text-muted">{t('intro')}</p>
        <div className="mt-6 grid gap-3 md:grid-cols-2">
          <StartOption icon={Play} title={t('demoTitle')} hint={t('demoHint')}>
            <div className="flex flex-wrap gap-2 *:grow">
              <Button variant="primary" icon={Play} busy={demo.busy} onClick={() => demo.run()}>
                {t('demoAction')}
              </Button>
              <Button icon={Flag} busy={demoRace.busy} onClick={() => demoRace.run()}>
                {t('raceAction')}
              </Button>
            </div>
          </StartOption>
          <StartOption icon={FolderGit2} title={t('ownTitle')} hint={ownHint()}>
            <Button icon={Plus} onClick={() => openNewTask()}>
              {t('ownAction')}
            </Button>
          </StartOption>
        </div>
        <p className="mt-4 text-muted">{t.rich('ownTerminal', { usage: linkTo('/usage') })}</p>
      </div>
    </div>
  );
}

function StartOption({
  icon: Icon,
  title,
  hint,
  children,
}: {
  icon: LucideIcon;
  title: string;
  hint: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className="flex flex-col rounded-xl border bg-raised p-5 shadow-card">
      <h3 className="flex items-center gap-2.5 font-semibold">
        <span className="grid size-8 place-items-center rounded-lg bg-accent-wash text-accent">
          <Icon />
        </span>
        {title}
      </h3>
      <p className="mt-3 mb-5 flex-1 text-muted">{hint}</p>
      {children}
    </section>
  );
}
