// The Rules tree: every instruction file, grouped by whether the agent receives it.
import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from "vscode";
import type { TreeNode } from "../protocol";
import type { Feature } from "../sidecar";
import { tooltip } from "./tooltip";

export const registerRulesTree: Feature = (sidecar) => {
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<TreeNode>("rulescope.rules", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => (node ? node.children : sidecar.panel?.tree.groups) ?? [],
      getTreeItem: treeItem,
    },
  });
  let drawn: string | undefined;
  const redraw = sidecar.onDidChange(() => {
    view.description = sidecar.panel?.tree.description;
    // A redraw closes the tooltip that the user is reading.
    const groups = JSON.stringify(sidecar.panel?.tree.groups);
    if (groups !== drawn) changed.fire();
    drawn = groups;
  });
  return [changed, view, redraw];
};

function treeItem(node: TreeNode): TreeItem {
  const { None, Expanded, Collapsed } = TreeItemCollapsibleState;
  const item = new TreeItem(node.label, !node.children?.length ? None : node.expanded ? Expanded : Collapsed);
  item.id = node.id;
  item.description = node.description;
  item.tooltip = tooltip(node.tooltip);
  item.accessibilityInformation = { label: [node.label, node.description].filter(Boolean).join(", ") };
  if (node.icon) item.iconPath = new ThemeIcon(node.icon, node.colour ? new ThemeColor(node.colour) : undefined);
  if (node.opens) item.command = { title: "Open", command: "rulescope.open", arguments: [node.opens] };
  return item;
}
