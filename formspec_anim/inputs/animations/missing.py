"""The files of a named animation that the media lacks."""

from formspec_anim.base.findings import Finding, Span
from formspec_anim.inputs.animations.performance import Performance, files_of
from formspec_anim.media.library import Media
from formspec_anim.media.textures.syntax import missing_file


def missing_findings(performance: Performance, media: Media, span: Span) -> list[Finding]:
    """A warning if a frame or a prop is not in the media."""
    missing = [file for file in files_of(performance, media) if not file.found]
    if not missing:
        return []
    problem = missing_file(media, missing[0].name)
    more = f"; {len(missing) - 1} more of its files are missing" if missing[1:] else ""
    message = f"{missing[0].role}: {problem.message}{more}"
    return [Finding("missing-frame", "warning", message, span, problem.help)]
