// Builds tooltips in which a file's name or a rule's text cannot become a link, an image or an icon.
import { MarkdownString } from "vscode";

export function tooltip(paragraphs: string[]): MarkdownString {
  // Markdown lets any ASCII punctuation be escaped. `appendText` leaves bare addresses as links, and stops text wrapping.
  const escaped = paragraphs.map((text) => text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replace(/\s+/g, " "));
  return new MarkdownString(escaped.join("\n\n"));
}
