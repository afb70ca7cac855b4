// Lets a part of a page give way when it is short of room.
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

/** Calls `fit` whenever the element's size changes, and before each paint of the component or else of new `inputs`. */
export function useFit<E extends HTMLElement>(
  ref: RefObject<E | null>,
  fit: (element: E) => void,
  inputs?: unknown[],
): void {
  useLayoutEffect(() => {
    const element = ref.current!;
    const observer = new ResizeObserver(() => fit(element));
    fit(element);
    observer.observe(element);
    return () => observer.disconnect();
  }, inputs);
}
