// A page's one channel to the extension.
import { render, type ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Requests } from "../protocol";
import type { FromPage, PageState, ToPage } from "./messages";

const extension = acquireVsCodeApi();
const post = (message: FromPage) => extension.postMessage(message);
const awaited = new Map<number, (result: unknown) => void>();
let requestCount = 0;

/** Draws the page whenever its state changes. */
export function mount(draw: (state: PageState) => ComponentChild): void {
  window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
    if (data.type === "state") render(draw(data), document.body);
    else awaited.get(data.id)?.(data.result);
  });
  post({ type: "ready" });
}

export function runCommand(command: string, ...args: unknown[]): void {
  post({ type: "command", command, arguments: args });
}

/** The sidecar's answer to a request, which is made again whenever `version` changes. */
export function useAnswer<M extends keyof Requests>(method: M, params: Requests[M][0], version: unknown) {
  const [answer, setAnswer] = useState<Requests[M][1]>();
  useEffect(() => {
    const id = ++requestCount;
    awaited.set(id, (result) => setAnswer(result as Requests[M][1]));
    post({ type: "request", id, method, params });
    return () => void awaited.delete(id);
  }, [method, JSON.stringify(params), version]);
  return answer;
}
