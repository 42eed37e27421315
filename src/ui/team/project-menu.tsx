import { Check, ChevronsUpDown, Folder, Users } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { switchProject } from '@/store/open-project';
import { Menu } from '../kit/menu';
import { useMe } from '../shell/me';
import { useGo } from '../shell/use-go';

/** For a menu: the person's projects, with a tick at the open one. */
export function useProjectItems() {
  const me = useMe().data;
  return (me?.projects ?? []).map(({ id, name }) => ({
    label: name,
    icon: id === me?.project.id ? Check : Folder,
    onSelect: () => switchProject(id),
  }));
}

export function ProjectMenu() {
  const t = useTranslations('projectMenu');
  const go = useGo();
  const items = useProjectItems();
  const name = useMe().data?.project.name ?? '';
  const manage = { label: t('manage'), icon: Users, onSelect: () => go('/settings/team') };
  return (
    <Menu
      groups={[{ label: t('title'), items }, { items: [manage] }]}
      trigger={
        <button
          type="button"
          aria-label={t('switch', { name })}
          className="target flex min-h-8 shrink-0 items-center gap-2 rounded-md px-2 text-muted -outline-offset-2 hover:bg-wash"
        >
          <Folder />
          <span className="flex-1 truncate text-left font-medium">{name}</span>
          <ChevronsUpDown className="size-3.5" />
        </button>
      }
    />
  );
}
