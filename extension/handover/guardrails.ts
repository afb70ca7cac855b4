// The commands that change the person's guardrails. The sidecar writes their config.toml.
import { commands, window } from "vscode";
import { pick, withoutLinks } from "../commands";
import type { Choice, GuardrailsChange } from "../protocol";
import type { Feature } from "../sidecar";

export const registerGuardrails: Feature = (sidecar) => {
  const change = async (wanted: GuardrailsChange) => {
    const refusal = await sidecar.request("changeGuardrails", wanted);
    if (refusal) void window.showErrorMessage(withoutLinks(refusal));
  };

  const selectRepository = async () => {
    const browse: Choice = { value: null, label: "Browse…", description: "a folder laid out for guardrails" };
    const choices = [...(await sidecar.request("guardrailsRepositories", {})), browse];
    const choice = await pick(choices, "Where do your guardrails come from?");
    const folders =
      choice === browse && (await window.showOpenDialog({ canSelectFiles: false, canSelectFolders: true }));
    const repository = folders ? folders[0]?.toString() : choice?.value;
    if (typeof repository === "string") await change({ repository });
  };

  return Object.entries({
    enableGuardrails: () => change({ enabled: true }),
    disableGuardrails: () => change({ enabled: false }),
    useBuiltInGuardrails: () => change({ repository: "" }),
    selectGuardrailsRepository: selectRepository,
  }).map(([name, handler]) => commands.registerCommand(`rulescope.${name}`, handler));
};
