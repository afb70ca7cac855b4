"""Coddy's exact wrapping, a mention of a large document, and the context's categories."""

from rulescope.core.tokens import count
from tests.agent_cases import check
from tests.support import HOME, start

CONFIG = "~/.coddy/config.yaml"


def test_a_range_narrows_a_document_and_a_large_one_is_not_quoted():
    files = {"a/AGENTS.md": "<one>\n<two>\n<three>\n" + " " * 512 * 1024}
    steps = [["say", "@a/AGENTS.md:2-3"], ["say", "@a/AGENTS.md#L9"], ["say", "@a/AGENTS.md"]]
    check("coddy", {"files": files, "steps": steps, "sent": ["", "two three", "", ""]})


def test_the_wrapping_of_a_result_and_of_a_message():
    files = {
        '.coddy/rules/a&"b.mdc': "---\ndescription: Unsent\nglobs: a/*\n---\nx]]>y",
        "a/DESIGN.md": "d\n",
        "a/x": "",
    }
    run = start("coddy", {**files, "~/.coddy/rules/Run.mdc": "---\n---\nr"})
    elements = (
        '<coddy_attachment path=".coddy/rules/a&amp;&#34;b.mdc" name="a&amp;&#34;b" kind="rule">\n'
        "<![CDATA[x]]]]><![CDATA[>y]]>\n</coddy_attachment>\n\n"
        '<coddy_attachment path="a/DESIGN.md" name="a/DESIGN.md" kind="rule">\n<![CDATA[d]]>\n</coddy_attachment>'
    )
    lead = "Project rules for the path this call touched; follow them from here on:"
    assert run.read("a/x").text == f"{lead}\n\n{elements}"
    run.compact()
    home = HOME.replace("\\", "/")
    named = f'<coddy_attachment path="{home}/.coddy/rules/Run.mdc" name="Run" kind="rule" mention="rule:run">'
    said = run.say("@a/x @rule:run")
    assert said.text == f"{named}\n<![CDATA[r]]>\n</coddy_attachment>\n\n{elements}"
    assert [row.trigger for row in said.rules] == ["@rule:run", "a/x", "a/x"]


def test_the_context_has_coddys_categories_and_its_estimate():
    files = {"AGENTS.md": "日本語", "x.md": "x", "a/AGENTS.md": "a", CONFIG: "instructions: {files: [x.md]}"}
    run = start("coddy", files)
    attached = run.read("a/f")
    categories = run.report().to_json()["context"]["categories"]
    assert [tuple(category.values()) for category in categories] == [
        ("systemPrompt", "System prompt", None, None),
        ("toolDefinitions", "Tool definitions", None, None),
        ("rules", "Rules", count("### AGENTS.md\n\n日本語\n\n### x.md\n\nx"), 10 + 3),
        ("skills", "Skills", None, None),
        ("mcp", "MCP", None, None),
        ("subagents", "Subagents", 0, 0),
        ("conversation", "Conversation", attached.tokens, -(-len(attached.text) // 3)),
    ]
