// Lets a part of a page give way when it is short of room.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Calls `fit` before each paint of the component, and whenever the element's size changes. */
export function useFit<E extends HTMLElement>(ref: RefObject<E | null>, fit: (element: E) => void): void {
  useLayoutEffect(() => {
    const element = ref.current!;
    const observer = new ResizeObserver(() => fit(element));
    fit(element);
    observer.observe(element);
    return () => observer.disconnect();
  });
}
