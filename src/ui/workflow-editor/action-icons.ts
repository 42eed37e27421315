import {
  ArrowLeft,
  ArrowRight,
  Bot,
  CircleDashed,
  CornerDownRight,
  Eraser,
  Hammer,
  ListTodo,
  type LucideIcon,
  SlidersHorizontal,
} from 'lucide-react';
import type { Action } from '@/domain/workflow';

export const actionIcons: Record<Action['type'], LucideIcon> = {
  move_to_next: ArrowRight,
  move_to_previous: ArrowLeft,
  move_to_step: CornerDownRight,
  auto_start_agent: Bot,
  enable_plan_mode: ListTodo,
  disable_plan_mode: Hammer,
  reset_agent_context: Eraser,
  set_session_mode: SlidersHorizontal,
  unknown: CircleDashed,
};
