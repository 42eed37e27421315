CREATE TABLE "slot_queues" (
	"project_id" text PRIMARY KEY NOT NULL,
	"queue" jsonb NOT NULL
);
--> statement-breakpoint
CREATE TABLE "host_requests" (
	"project_id" text NOT NULL,
	"destination" text NOT NULL,
	"status" text NOT NULL,
	"task_id" text,
	"requested_at" timestamp with time zone NOT NULL,
	CONSTRAINT "host_requests_project_id_destination_pk" PRIMARY KEY("project_id","destination")
);
--> statement-breakpoint
ALTER TABLE "projects" ADD COLUMN "sandbox" jsonb DEFAULT '{}'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "projects" ADD COLUMN "free_after_days" integer DEFAULT 7;--> statement-breakpoint
ALTER TABLE "workspaces" ADD COLUMN "sandboxed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "workspaces" ADD COLUMN "checkout_lost" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "workspaces" ADD COLUMN "unused_since" timestamp with time zone DEFAULT now();--> statement-breakpoint
ALTER TABLE "slot_queues" ADD CONSTRAINT "slot_queues_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "host_requests" ADD CONSTRAINT "host_requests_project_id_projects_id_fk" FOREIGN KEY ("project_id") REFERENCES "public"."projects"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "host_requests" ADD CONSTRAINT "host_requests_task_id_tasks_id_fk" FOREIGN KEY ("task_id") REFERENCES "public"."tasks"("id") ON DELETE set null ON UPDATE no action;