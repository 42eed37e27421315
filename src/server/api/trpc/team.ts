import { changePasswordInput, recoveryLinkInput, renameInput } from '@/domain/account-input';
import { inviteInput, personReference, reference, setRoleInput } from '@/domain/team-input';
import { procedure, router } from './procedure';

export const teamRouter = router({
  list: procedure.query(({ ctx }) => ctx.members.list(ctx.actor)),
  setRole: procedure
    .input(setRoleInput)
    .mutation(({ ctx, input }) => ctx.members.change(ctx.actor, input.person, input.role)),
  remove: procedure
    .input(personReference)
    .mutation(({ ctx, input }) => ctx.members.change(ctx.actor, input.person, null)),
  invitations: procedure.query(({ ctx }) => ctx.invitations.list(ctx.actor)),
  invite: procedure.input(inviteInput).mutation(({ ctx, input }) => ctx.invitations.create(ctx.actor, input)),
  withdraw: procedure.input(reference).mutation(({ ctx, input }) => ctx.invitations.revoke(ctx.actor, input.id)),
});

export const accountRouter = router({
  rename: procedure.input(renameInput).mutation(({ ctx, input }) => ctx.accounts.rename(ctx.actor, input.name)),
  changePassword: procedure
    .input(changePasswordInput)
    .mutation(({ ctx, input }) => ctx.accounts.changePassword(ctx.actor, input)),
  devices: procedure.query(({ ctx }) => ctx.devices.list(ctx.actor)),
  revokeDevice: procedure.input(reference).mutation(({ ctx, input }) => ctx.devices.revoke(ctx.actor, input.id)),
  pair: procedure.mutation(({ ctx }) => ctx.accountLinks.issuePairing(ctx.actor)),
  recover: procedure
    .input(recoveryLinkInput)
    .mutation(({ ctx, input }) => ctx.accountLinks.issueRecovery(ctx.actor, input.email)),
});
