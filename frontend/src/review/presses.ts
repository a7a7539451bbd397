// The next case appears at once, so a held key or a double click must not decide it unseen.

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'repeat' | 'ctrlKey' | 'altKey' | 'metaKey' | 'shiftKey'>;

/** The shortcut that a press means, if any. The digit row counts as digits on every layout. */
export function shortcutOf(press: Press): string | null {
  if (press.repeat || press.ctrlKey || press.altKey || press.metaKey || press.shiftKey) return null;
  // A layout without Latin letters has them on its key caps all the same.
  const byPlace = /^[ -~]+$/.test(press.key) ? /^Digit(\d)$/ : /^(?:Digit|Key)(\w)$/;
  return (byPlace.exec(press.code)?.[1] ?? press.key).toLowerCase();
}

/** Listens in the capture phase, and keeps a repeat from reaching a button. */
export function stopRepeats(event: MouseEvent | KeyboardEvent) {
  const isRepeat = 'key' in event ? event.repeat && ['Enter', ' '].includes(event.key) : event.detail > 1;
  if (isRepeat && event.target instanceof Element && event.target.closest('button')) {
    event.preventDefault();
    event.stopPropagation();
  }
}
