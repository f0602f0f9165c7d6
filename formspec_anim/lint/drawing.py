"""What `render` has to say about a form."""

from formspec_anim.layout.display import Display, media_findings
from formspec_anim.pipeline.diagnostics import Diagnostic, locate
from formspec_anim.pipeline.form import Form


def drawing_diagnostics(form: Form, shown: Display) -> list[Diagnostic]:
    """All errors, and the warnings that explain a picture's faults."""
    return locate([*form.layout.findings, *media_findings(shown)], form.source)
