import { Trash2 } from 'lucide-react';
import { useTranslations } from 'use-intl';
import { IconButton } from '../../kit/button';
import { Field, Input, Textarea } from '../../kit/field';
import { verbatim } from '../../kit/verbatim';
import { AgentField } from '../../task/agent-field';
import { CheckList } from './check-list';
import { type NodeDraft, wouldCycle } from './schedule-draft';

interface NodeProps {
  node: NodeDraft;
  nodes: NodeDraft[];
  onChange(change: Partial<NodeDraft>): void;
}

export function NodeFields({ node, nodes, onChange, onRemove }: NodeProps & { onRemove(): void }) {
  const t = useTranslations('scheduleForm');
  const index = nodes.indexOf(node);
  const number = index + 1;
  const isTaken = nodes.findIndex(({ id }) => id === node.id) < index;
  let fault = '';
  if (/[^\w.-]/.test(node.id)) fault = t('idRule');
  else if (isTaken) fault = t('idTaken');
  const path = `nodes.${index}`;
  return (
    <fieldset
      aria-label={t('node', { number })}
      className="flex min-w-0 flex-col gap-3.5 rounded-xl border bg-raised p-3.5 shadow-card"
    >
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <Field label={t('nodeId')} path={`${path}.id`} fault={fault}>
            <Input
              required
              {...verbatim}
              ref={(input) => input?.setCustomValidity(fault)}
              maxLength={100}
              value={node.id}
              onChange={(event) => onChange({ id: event.target.value })}
            />
          </Field>
        </div>
        {nodes.length > 1 && (
          <IconButton
            icon={Trash2}
            label={t('removeNode', { number })}
            onClick={onRemove}
            className="mt-[calc(1lh+0.375rem)]"
          />
        )}
      </div>
      <Field label={t('prompt')} path={`${path}.prompt`}>
        <Textarea
          required
          rows={3}
          value={node.prompt}
          onChange={(event) => onChange({ prompt: event.target.value })}
        />
      </Field>
      <div className="grid gap-3.5 sm:grid-cols-[1fr_10rem]">
        <AgentField value={node.executorId} onChange={(executorId) => onChange({ executorId })} />
        <Field label={t('minutes')} path={`${path}.maxRunSeconds`}>
          <Input
            required
            type="number"
            min={0}
            step="any"
            max={60}
            value={node.minutes}
            onChange={(event) => onChange({ minutes: event.target.value })}
          />
        </Field>
      </div>
      {nodes.length > 1 && <Parents node={node} nodes={nodes} onChange={onChange} />}
      <CheckList checks={node.checks} onChange={(checks) => onChange({ checks })} />
    </fieldset>
  );
}

function Parents({ node, nodes, onChange }: NodeProps) {
  const t = useTranslations('scheduleForm');
  const toggle = (key: string, isOn: boolean) =>
    onChange({ dependsOn: isOn ? [...node.dependsOn, key] : node.dependsOn.filter((parent) => parent !== key) });
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{t('dependsOn')}</legend>
      <div className="flex flex-wrap gap-1.5">
        {nodes
          .filter((other) => other !== node)
          .map(({ key, id }) => {
            const isLater = wouldCycle(nodes, node.key, key);
            return (
              <label
                key={key}
                title={isLater ? t('wouldCycle', { id }) : undefined}
                className="target flex min-h-8 max-w-full items-center gap-2 rounded-md border border-edge px-2.5 has-enabled:cursor-pointer has-disabled:border-dashed has-checked:border-accent has-checked:bg-accent-wash has-disabled:opacity-55"
              >
                <input
                  type="checkbox"
                  disabled={isLater}
                  checked={node.dependsOn.includes(key)}
                  onChange={(event) => toggle(key, event.target.checked)}
                  className="size-4 shrink-0 cursor-[inherit] accent-accent-fill"
                />
                <span className="truncate">{id}</span>
              </label>
            );
          })}
      </div>
    </fieldset>
  );
}
