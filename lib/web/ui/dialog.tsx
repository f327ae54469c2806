import type { ComponentChildren } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useAction } from '../api/use-action.js';
import { Button } from './button.js';
import { Form } from './field.js';
import { Failure } from './states.js';

const FOCUSABLE = ':is(a[href], button, input, select, textarea, [tabindex="0"]):not(:disabled)';

/** A modal dialog makes the page inert, but would let Tab out into the browser's own controls. */
function keepFocusWithin(event: KeyboardEvent): void {
  if (event.key !== 'Tab') return;
  const stops = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>(FOCUSABLE)];
  if (event.shiftKey) stops.reverse();
  if (document.activeElement !== stops.at(-1)) return;
  event.preventDefault();
  stops[0]?.focus();
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** Open for as long as it is rendered. The focus then goes back to where it was. */
export function Dialog({ title, onClose, children }: DialogProps) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement as HTMLElement | null];
    element?.showModal();
    return () => {
      element?.close();
      (opener?.isConnected ? opener : document.querySelector('main'))?.focus();
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class="card"
      aria-labelledby={id}
      onClose={onClose}
      onKeyDown={keepFocusWithin}
    >
      <h2 id={id}>
        <bdi>{title}</bdi>
      </h2>
      {children}
    </dialog>
  );
}

interface ConfirmProps extends DialogProps {
  /** The words on the button that does it. */
  verb: string;
  danger?: boolean;
  disabled?: boolean;
  /** The dialog closes when this succeeds, and shows the error when not. */
  onConfirm: () => Promise<unknown>;
}

/** A question, or a short form. */
export function ConfirmDialog({
  verb,
  danger,
  disabled,
  onConfirm,
  children,
  ...dialog
}: ConfirmProps) {
  const { run, isBusy, error } = useAction(() => onConfirm().then(dialog.onClose));
  return (
    <Dialog {...dialog}>
      <Form onSubmit={run}>
        {children}
        <Failure error={error} />
        <div class="actions end">
          <Button onClick={dialog.onClose}>Go back</Button>
          <Button submit kind={danger ? 'danger' : 'primary'} busy={isBusy} disabled={disabled}>
            {verb}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

type OpenerProps = Omit<Parameters<typeof Button>[0], 'onClick' | 'submit'> & {
  dialog: (close: () => void) => ComponentChildren;
};

/** A button with the dialog that it opens. */
export function DialogButton({ dialog, ...button }: OpenerProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
