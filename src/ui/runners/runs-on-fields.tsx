import { useState } from 'react';
import { useTranslations } from 'use-intl';
import type { ContainerSettings, RunnerOverview, RunsOn } from '@/domain/runner';
import { Field, type FormText, Input } from '../kit/field';
import { Select } from '../kit/select';
import { verbatim } from '../kit/verbatim';
import { PlacementWarning } from './placement-warning';
import { labelChoices } from './runner-label-field';

const KINDS = ['server', 'runner', 'container'] as const;

export function readRunsOn(text: FormText): RunsOn {
  const kind = text('runsOn.kind');
  const limit = (name: string) => (text(name) === '' ? null : Number(text(name)));
  if (kind === 'runner') return { kind, label: text('runsOn.label') };
  if (kind !== 'container') return { kind: 'server' };
  return {
    kind,
    image: text('runsOn.image'),
    cpus: limit('runsOn.cpus'),
    memoryMegabytes: limit('runsOn.memoryMegabytes'),
  };
}

/** The part of a repository's form that says where its new workspaces are made. */
export function RunsOnFields({ runsOn, overview }: { runsOn: RunsOn; overview: RunnerOverview | null }) {
  const t = useTranslations('runsOn');
  const [kind, setKind] = useState(runsOn.kind);
  const [label, setLabel] = useState(runsOn.kind === 'runner' ? runsOn.label : '');
  return (
    <>
      <Field label={t('title')} hint={t(`hints.${kind}`)}>
        <Select name="runsOn.kind" value={kind} onChange={(event) => setKind(event.target.value as RunsOn['kind'])}>
          {KINDS.map((choice) => (
            <option key={choice} value={choice}>
              {t(`kinds.${choice}`)}
            </option>
          ))}
        </Select>
      </Field>
      {kind !== 'server' && (
        <div className="flex flex-col gap-3 border-l-2 pl-3">
          {kind === 'runner' && (
            <Field label={t('whichRunner')}>
              <Select name="runsOn.label" value={label} onChange={(event) => setLabel(event.target.value)}>
                <option value="">{t('anyRunner')}</option>
                {labelChoices(overview, label).map((choice) => (
                  <option key={choice} value={choice}>
                    {t('labelled', { label: choice })}
                  </option>
                ))}
              </Select>
            </Field>
          )}
          {kind === 'container' && <ContainerFields stored={runsOn.kind === 'container' ? runsOn : undefined} />}
          <PlacementWarning kind={kind} label={label} overview={overview} />
        </div>
      )}
    </>
  );
}

function ContainerFields({ stored }: { stored: ContainerSettings | undefined }) {
  const t = useTranslations('runsOn');
  return (
    <>
      <Field label={t('image')} hint={t('imageHint')}>
        <Input required name="runsOn.image" placeholder="taskproof:latest" defaultValue={stored?.image} {...verbatim} />
      </Field>
      <div className="grid grid-cols-2 gap-3">
        <Field label={t('cpus')}>
          <Input
            type="number"
            step="any"
            name="runsOn.cpus"
            placeholder={t('noLimit')}
            defaultValue={stored?.cpus ?? ''}
          />
        </Field>
        <Field label={t('memory')}>
          <Input
            type="number"
            name="runsOn.memoryMegabytes"
            placeholder={t('noLimit')}
            defaultValue={stored?.memoryMegabytes ?? ''}
          />
        </Field>
      </div>
    </>
  );
}
