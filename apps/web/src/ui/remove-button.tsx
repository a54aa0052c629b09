interface Props {
  name: string;
  /** What would be lost, if anything. The user is asked first. */
  warning?: string;
  onRemove(): void;
}

export function RemoveButton({ name, warning, onRemove }: Props) {
  const remove = () => (!warning || confirm(`Remove ${name}? ${warning}`)) && onRemove();
  return (
    <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={remove}>
      Remove
    </button>
  );
}
