import { createContext } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Whether the values being drawn only answer the page's own edits. An undo, for one, does not. */
export const IsEcho = createContext(true);

interface Typing {
  typed: string;
  type: (text: string) => void;
  /** Says whether anything was typed since the field got the focus. */
  leave: () => boolean;
}

/** A field's text. What is typed comes back as `value`, late and maybe tidied, and must not replace it. */
export function useTyping(value: string): Typing {
  const [typed, setTyped] = useState(value);
  const isTyping = useRef(false);
  const isEcho = useContext(IsEcho);
  useLayoutEffect(() => {
    if (!isTyping.current || !isEcho) setTyped(value);
  }, [value]);
  return {
    typed,
    type: (text) => {
      isTyping.current = true;
      setTyped(text);
    },
    leave: () => {
      const wasTyping = isTyping.current;
      isTyping.current = false;
      return wasTyping;
    },
  };
}
