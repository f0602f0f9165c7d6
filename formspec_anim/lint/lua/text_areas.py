"""Text areas whose text is not known, and which reach under a control."""

from collections.abc import Iterator

from formspec_anim.base.findings import Finding, Span
from formspec_anim.form.form import LaidOutForm
from formspec_anim.lint.lua.filling import FilledForm
from formspec_anim.lint.placed import is_solid_control, layer_of, placed_in, titled
from formspec_anim.lint.subject import Subject, read_value

_LEAST = 12  # pixels each way: about one letter


def covered_texts(filled: FilledForm, form: LaidOutForm) -> Iterator[Finding]:
    """Only read-only areas count. They have no frame, so a short text hides the mistake."""
    starts = {
        filled.element_at(span.start).start
        for span, element, kind, holes in filled.parameters
        if (element, kind) == ("textarea", "text")
        and filled.text[span.end : span.end + 1] == "]"
        and not all(hole.is_number for hole in holes)
    }
    subject = Subject(form, None)
    placed = subject.shared(placed_in) if starts else []
    controls = [each for each in placed if is_solid_control(each) and each.kind != "textarea"]
    for area in (each for each in placed if each.kind == "textarea" and not each.is_text):
        element = area.view.widget.element
        start = element.node.end - len(element.node.text)
        if start not in starts or read_value(element, "name"):
            continue
        for control in controls:
            is_beside = layer_of(subject, control) == layer_of(subject, area)
            if is_beside and min(area.view.clip.clipped(control.view.clip).size) >= _LEAST:
                message = f"a long text in this textarea[] runs into {titled(control.view.widget)}"
                span, advice = Span(start, start + len(area.kind)), "shrink or move one of them"
                yield Finding("overlapping-text", "note", message, span, advice)
                break
