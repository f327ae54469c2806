// Controls whose values live in the address, so that a filtered list can be linked to.
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { navigate, useLocation, withQuery } from '../router.js';
import { SelectField, TextField } from '../ui/field.js';

const TYPING_PAUSE_MS = 250;

export type Options = readonly (readonly [value: string, text: string])[];

export function useParameter(name: string): string {
  return useLocation().query.get(name) ?? '';
}

/** The present address with other filters, at the first page of its list. */
export function filtered(changes: object): string {
  return withQuery({ cursor: null, ...changes });
}

export function Toolbar({ children }: { children: ComponentChildren }) {
  return <div class="toolbar filters">{children}</div>;
}

export function SearchFilter(props: { name: string; label: string; placeholder?: string }) {
  const { name, label, placeholder } = props;
  const value = useParameter(name);
  // Null while the address has all that was typed.
  const [typed, setTyped] = useState<string | null>(null);
  const timer = useRef<number | undefined>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const onChange = (text: string) => {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      navigate(filtered({ [name]: text }), { replace: value !== '' });
      setTyped(null);
    }, TYPING_PAUSE_MS);
  };
  return (
    <div class="searching" aria-busy={typed !== null}>
      <TextField type="search" {...{ label, placeholder, onChange }} value={typed ?? value} />
    </div>
  );
}

/** `any` names the choice that filters nothing. A value that only the address has is offered too. */
export function ChoiceFilter(props: {
  name: string;
  label: string;
  options: Options;
  any?: string;
}) {
  const { name, label, options, any = 'Any' } = props;
  const value = useParameter(name);
  const all: Options = [['', any], ...options];
  return (
    <SelectField
      label={label}
      value={value}
      options={all.some(([each]) => each === value) ? all : [...all, [value, value]]}
      onChange={(chosen) => navigate(filtered({ [name]: chosen }))}
    />
  );
}

/** One link for each value of a parameter, such as each kind of change. */
export function Pills(props: {
  label: string;
  name: string;
  chosen: string;
  options: readonly (readonly [value: string, text: string, count?: string])[];
}) {
  const { label, name, chosen, options } = props;
  return (
    <nav class="pills" aria-label={label}>
      {options.map(([value, text, count]) => (
        <a
          key={value}
          href={filtered({ [name]: value })}
          aria-current={value === chosen || undefined}
        >
          <bdi>{text}</bdi> {count !== undefined && <span class="tab-count">{count}</span>}
        </a>
      ))}
    </nav>
  );
}
