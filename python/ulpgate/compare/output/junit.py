"""JUnit XML, in which a case is a test, and an inconclusive one is skipped."""

from xml.etree import ElementTree

from ulpgate.compare.model import Comparison, Finding, Verdict
from ulpgate.compare.output import wording
from ulpgate.escaping import printable

_SUITE = "ulpgate-compare"


def render_junit(comparison: Comparison) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=_SUITE)
    for finding in comparison.findings:
        test = ElementTree.SubElement(
            suite, "testcase", classname=_SUITE, name=printable(finding.case)
        )
        message = _message(comparison, finding)
        if comparison.policy.fails(finding):
            cause = finding.verdict if comparison.policy.fails_by_verdict(finding) else "bits"
            failure = ElementTree.SubElement(test, "failure", type=cause, message=message)
            failure.text = message
        elif finding.verdict == Verdict.INCONCLUSIVE or comparison.policy.allows(finding):
            ElementTree.SubElement(test, "skipped", message=message)
        else:
            ElementTree.SubElement(test, "system-out").text = message
    suite.set("tests", str(len(suite)))
    suite.set("failures", str(len(suite.findall("testcase/failure"))))
    suite.set("errors", "0")
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    summary = [wording.headline(comparison), *wording.about_bits(comparison), *comparison.warnings]
    ElementTree.SubElement(suite, "system-out").text = "\n".join(map(printable, summary))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _message(comparison: Comparison, finding: Finding) -> str:
    ratio, interval, *_ = wording.figures(finding)
    measured = f"{ratio} ({interval})" if interval else ratio
    parts = (
        finding.verdict,
        measured,
        str(finding.shape or ""),
        wording.remark(comparison, finding),
    )
    return printable(", ".join(filter(None, parts)))
