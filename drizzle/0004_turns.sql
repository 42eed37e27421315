ALTER TABLE "sessions" ADD COLUMN "turn_ending" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "queue_waits" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "works_after_turn" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "has_background_work" boolean DEFAULT false NOT NULL;