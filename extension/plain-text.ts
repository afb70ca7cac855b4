// Keeps a file's name or a rule's text from becoming a link, an image or an icon, where VS Code reads markup.
import { MarkdownString } from "vscode";

export function tooltip(paragraphs: string[]): MarkdownString {
  // Markdown lets any ASCII punctuation be escaped. `appendText` leaves bare addresses as links, and stops text wrapping.
  const escaped = paragraphs.map((text) => oneLine(text).replace(/[!-/:-@[-`{-~]/g, "\\$&"));
  return new MarkdownString(escaped.join("\n\n"));
}

/** VS Code draws `$(name)` in a label as an icon, unless it is escaped. An escape before anything else is shown. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([a-z\d-]+(~[a-z]+)?\)/gi, "\\$&");
}

/** For text that cannot be escaped. On one line it cannot define a reference, which is the other way to a link. */
export function withoutLinks(text: string): string {
  return oneLine(text).replaceAll("](", "] (");
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}
