"""Asks axe what stands in the way of people who use a screen reader or a keyboard."""

from pathlib import Path

_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"


def serious_violations(page, selector="html"):
    # A script element would be blocked by the content security policy.
    page.evaluate(_AXE.read_text(encoding="utf-8") + "; null")
    violations = page.evaluate("(selector) => axe.run(selector).then((found) => found.violations)", selector)
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
