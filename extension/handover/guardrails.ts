// The commands that change the person's guardrails. The sidecar writes their config.toml.
import { commands, window } from "vscode";
import { pickOrBrowse } from "../pickers";
import { withoutLinks } from "../plain-text";
import type { GuardrailsChange } from "../protocol";
import type { Feature } from "../sidecar";

export const registerGuardrails: Feature = (sidecar) => {
  const change = async (wanted: GuardrailsChange) => {
    const refusal = await sidecar.request("changeGuardrails", wanted);
    if (refusal) void window.showErrorMessage(withoutLinks(refusal));
  };

  const selectRepository = async () => {
    const choices = await sidecar.request("guardrailsRepositories", {});
    const description = "a folder laid out for guardrails";
    const repository = await pickOrBrowse(choices, "Where do your guardrails come from?", { description });
    if (typeof repository === "string") await change({ repository });
  };

  return Object.entries({
    enableGuardrails: () => change({ enabled: true }),
    disableGuardrails: () => change({ enabled: false }),
    useBuiltInGuardrails: () => change({ repository: "" }),
    selectGuardrailsRepository: selectRepository,
  }).map(([name, handler]) => commands.registerCommand(`rulescope.${name}`, handler));
};
