'use client';

import { useHasRole } from '../shell/me';
import { InvitationsSection } from './invitations-section';
import { PeopleSection } from './people-section';
import { ProjectsSection } from './projects-section';

export function TeamSettings() {
  const isOwner = useHasRole('owner');
  return (
    <>
      <PeopleSection />
      {isOwner && <InvitationsSection />}
      <ProjectsSection />
    </>
  );
}
