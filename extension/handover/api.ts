// The two ways in which a model gets the project's rules: the chat tool, and the API for other extensions.
import { LanguageModelTextPart, LanguageModelToolResult, Uri, lm } from "vscode";
import type { RulescopeApi } from "../api";
import type { Feature, Sidecar } from "../sidecar";

export function createApi(sidecar: Sidecar): RulescopeApi {
  return Object.freeze<RulescopeApi>({
    version: 1,
    async loadRules(files = []) {
      const { text, chip, tokens, notices, files: loaded } = await load(sidecar, files);
      return { text, chip, tokens, notices, files: loaded.map((file) => ({ ...file, uri: Uri.parse(file.uri) })) };
    },
    async postChip(source, { chip, text }) {
      if ([source, chip ?? "", text].some((value) => typeof value !== "string"))
        throw new TypeError("postChip takes a name, and what loadRules gave.");
      await sidecar.started();
      sidecar.notify("postChip", { source, chip: chip ?? null, text });
    },
  });
}

export const registerTool: Feature = (sidecar) => {
  // Some forks of VS Code have no chat tools.
  if (typeof (lm as Partial<typeof lm> | undefined)?.registerTool !== "function") return [];
  return [
    lm.registerTool<{ files?: string[] } | undefined>("rulescope_projectRules", {
      prepareInvocation: () => ({ invocationMessage: "Reading the project rules" }),
      async invoke({ input }, cancellation) {
        const { answer, chip, text } = await load(sidecar, input?.files ?? []);
        if (!cancellation.isCancellationRequested) sidecar.notify("postChip", { source: "#projectRules", chip, text });
        return new LanguageModelToolResult([new LanguageModelTextPart(answer)]);
      },
    }),
  ];
};

/** Neither a model nor another extension is bound by our types. */
async function load(sidecar: Sidecar, files: unknown) {
  if (!Array.isArray(files) || !files.every((file) => typeof file === "string" || file instanceof Uri))
    throw new TypeError("files must be a list of paths.");
  return sidecar.request("projectRules", { files: files.map(String) });
}
