import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { percent } from './format';

/** A codicon. Without a label it is decoration, and hidden from screen readers. */
export function Icon({
  name,
  label,
  spin,
}: {
  name: string;
  label?: string;
  spin?: boolean;
}): VNode {
  const classes = `codicon codicon-${name}${spin ? ' spin' : ''}`;
  return label ? (
    <span class={classes} role="img" aria-label={label} title={label} />
  ) : (
    <span class={classes} aria-hidden="true" />
  );
}

interface ButtonProps {
  icon: string;
  label: string;
  /** A `toolbar` button shows only its icon. */
  look?: 'primary' | 'secondary' | 'toolbar';
  disabled?: boolean;
  /** Quick clicks each count, as when paging. */
  repeats?: true;
  onClick: () => void;
}

export function Button({
  icon,
  label,
  look = 'secondary',
  disabled,
  repeats,
  onClick,
}: ButtonProps): VNode {
  const iconOnly = look === 'toolbar';
  return (
    <button
      type="button"
      class={`button ${look}`}
      aria-label={label}
      title={iconOnly ? label : undefined}
      disabled={disabled}
      data-repeats={repeats}
      onClick={onClick}
    >
      <Icon name={icon} />
      {!iconOnly && label}
    </button>
  );
}

export function Badge({ title, children }: { title?: string; children: ComponentChildren }): VNode {
  return (
    <span class="badge" title={title}>
      {children}
    </span>
  );
}

/** A bar filled to `share`, from 0 to 1. Its figure must stand beside it. */
export function Meter({ share, muted }: { share: number; muted?: boolean }): VNode {
  return (
    <span class={muted ? 'meter muted' : 'meter'} aria-hidden="true">
      <span style={{ width: percent(share) }} />
    </span>
  );
}

export function Notice({
  level,
  children,
}: {
  level: 'info' | 'warning' | 'error';
  children: ComponentChildren;
}): VNode {
  return (
    <p class={`notice ${level}`}>
      <Icon name={level} />
      <span>{children}</span>
    </p>
  );
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {hint && <p class="faint hint">{hint}</p>}
      {children}
    </section>
  );
}

/** A modal sheet. The browser traps the focus, closes it on Escape and gives the focus back. */
export function Sheet({
  label,
  onClose,
  children,
}: {
  label: string;
  onClose: () => void;
  children: (close: () => void) => ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="sheet" aria-label={label} onClose={onClose}>
      {children(() => dialog.current?.close())}
    </dialog>
  );
}
