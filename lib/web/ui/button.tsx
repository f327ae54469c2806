import type { ComponentChildren } from 'preact';

interface ButtonProps {
  kind?: 'primary' | 'danger' | 'quiet';
  small?: boolean;
  submit?: boolean;
  /** Unlike `disabled`, it keeps the focus. */
  busy?: boolean;
  disabled?: boolean;
  /** For a reader who does not see the row that the button is in. */
  label?: string;
  onClick?: () => void;
  children: ComponentChildren;
}

/** A link gets the same look from `class="button"`. */
export function Button(props: ButtonProps) {
  const { kind, small, submit, busy, disabled, label, onClick, children } = props;
  return (
    <button
      type={submit ? 'submit' : 'button'}
      class={['button', kind, small && 'small'].filter(Boolean).join(' ')}
      disabled={disabled}
      aria-disabled={busy}
      aria-label={label}
      onClick={() => busy || onClick?.()}
    >
      {children}
    </button>
  );
}
