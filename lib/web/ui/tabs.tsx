import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import { useLocation } from '../router.js';

/** Tabs that are views of their own. The current one has the longest href that begins the path. */
export function LinkTabs(props: {
  label: string;
  tabs: (readonly [text: ComponentChildren, href: string])[];
  /** The path to go by, for a view that belongs to a tab without being below it. */
  current?: string;
}) {
  const location = useLocation();
  const path = props.current ?? location.path;
  const [current] = props.tabs
    .map(([, href]) => href)
    .filter((href) => `${path}/`.startsWith(`${href}/`))
    .sort((one, other) => other.length - one.length);
  return (
    <nav class="tabs" aria-label={props.label}>
      {props.tabs.map(([text, href]) => (
        <a key={href} href={href} aria-current={href === current ? 'page' : undefined}>
          {text}
        </a>
      ))}
    </nav>
  );
}

interface TabsProps<Name> {
  label: string;
  tabs: readonly (readonly [name: Name, text: ComponentChildren])[];
  value: Name;
  onChange: (name: Name) => void;
  /** The chosen tab's panel. */
  children: ComponentChildren;
}

/** Tabs within one view, such as a form. Arrow keys, Home and End move between them. */
export function Tabs<Name extends string>({
  label,
  tabs,
  value,
  onChange,
  children,
}: TabsProps<Name>) {
  const id = useId();
  const onKeyDown = (event: KeyboardEvent) => {
    const at = tabs.findIndex(([name]) => name === value);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    const name = to === undefined ? undefined : tabs.at(to % tabs.length)?.[0];
    if (name === undefined) return;
    event.preventDefault();
    onChange(name);
    document.getElementById(`${id}-${name}`)?.focus();
  };
  return (
    <div class="stack">
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(([name, text]) => (
          <button
            key={name}
            type="button"
            role="tab"
            id={`${id}-${name}`}
            aria-selected={name === value}
            aria-controls={id}
            tabIndex={name === value ? 0 : -1}
            onClick={() => onChange(name)}
          >
            {text}
          </button>
        ))}
      </div>
      <div class="stack" role="tabpanel" id={id} aria-labelledby={`${id}-${value}`}>
        {children}
      </div>
    </div>
  );
}
