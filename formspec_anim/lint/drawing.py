"""What `render` has to say about a form."""

from formspec_anim.base.diagnostics import Diagnostic, locate
from formspec_anim.base.findings import Finding
from formspec_anim.form.form import LaidOutForm
from formspec_anim.form.layout.display import Display, media_findings
from formspec_anim.lint.causes import TEXT_ERRORS, findings_in
from formspec_anim.lint.rules.textures import frames_advice
from formspec_anim.lint.subject import Subject


def drawing_diagnostics(form: LaidOutForm, shown: Display) -> list[Diagnostic]:
    """All errors, and the warnings and notes that explain a picture's faults."""
    subject, sender = Subject(form), form.layout.scene.sender
    media = [*media_findings(shown), *(sender.findings() if sender else ())]

    def advised(finding: Finding) -> Finding:
        element, missing = subject.element_at(finding.span.start), finding.code == "missing-texture"
        return finding._replace(help=(missing and frames_advice(subject, element)) or finding.help)

    # Painting has looked at the media already, and more closely than the rules do.
    errors = [each for each in findings_in(subject, TEXT_ERRORS) if each.severity != "warning"]
    if not form.source.reaches_client:  # the mod dialect is drawn as the mod plays it
        errors = [e._replace(severity="note") if e.code == "mod-dialect" else e for e in errors]
    faulty = {subject.element_at(each.span.start).node.span for each in errors if each.span.end}
    media = [*subject.reported.get("missing-frame", ()), *map(advised, media)]
    return locate([*errors, *(each for each in media if each.span not in faulty)], form.source)
