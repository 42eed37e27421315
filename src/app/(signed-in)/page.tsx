export { BoardScreen as default } from '@/ui/board/board-screen';
