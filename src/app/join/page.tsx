export { JoinScreen as default } from '@/ui/account/join-screen';
