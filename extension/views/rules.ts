// The Rules tree: every instruction file, grouped by whether the agent receives it, and then its items by kind.
import { EventEmitter, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from "vscode";
import { tooltip } from "../plain-text";
import type { Panel, TreeNode } from "../protocol";
import type { Feature, Sidecar } from "../sidecar";

export const registerRulesTree: Feature = (sidecar) => {
  const { view, disposables } = showTree("rulescope.rules", sidecar, (panel) => panel.tree.groups);
  return [...disposables, sidecar.onDidChange(() => (view.description = sidecar.panel?.tree.description))];
};

/** Keeps a tree view showing one part of the panel. */
export function showTree(id: string, sidecar: Sidecar, groupsOf: (panel: Panel) => TreeNode[] | undefined) {
  const top = () => sidecar.panel && groupsOf(sidecar.panel);
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<TreeNode>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getChildren: (node) => (node ? node.children : top()) ?? [],
      getTreeItem: treeItem,
    },
  });
  let drawn: TreeNode[] | undefined;
  const redraw = sidecar.onDidChange(() => {
    // A redraw closes the tooltip that the user is reading. A patch keeps each part that it does not change.
    const groups = top();
    if (groups !== drawn) changed.fire();
    drawn = groups;
  });
  return { view, disposables: [changed, view, redraw] };
}

function treeItem(node: TreeNode): TreeItem {
  const { None, Expanded, Collapsed } = TreeItemCollapsibleState;
  const item = new TreeItem(
    node.name ?? node.label,
    !node.children?.length ? None : node.expanded ? Expanded : Collapsed,
  );
  item.id = node.id;
  item.description = node.detail ?? node.description;
  item.tooltip = tooltip(node.tooltip);
  item.accessibilityInformation = { label: [node.label, node.description].filter(Boolean).join(", ") };
  if (node.icon) item.iconPath = new ThemeIcon(node.icon, node.colour ? new ThemeColor(node.colour) : undefined);
  if (node.opens) item.command = { title: "Open", command: "rulescope.open", arguments: [node.opens] };
  return item;
}
