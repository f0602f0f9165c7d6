"""Making all of a project's pictures."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from formspec_anim.base import guard
from formspec_anim.base.errors import FormspecError
from formspec_anim.pictures.fingerprints import Stamps
from formspec_anim.pictures.outcome import BuildOutcome, Job
from formspec_anim.project.project import Project


def build(
    project: Project,
    given: Mapping[str, Any],
    *,
    write: bool,
    force: bool,
    workers: int | None,
    note: Callable[[str], None],
    diffs: Path | None = None,
) -> Iterator[BuildOutcome]:
    """An outcome for each picture: first those that are known to be up to date."""
    _require_distinct_outputs(project)
    stamps, jobs = Stamps(project.path.parent), []
    if stamps.link:
        note(f"{stamps.link} is a link, so the cache is not used; delete the link")
    for picture in project.pictures:
        source, output, _ = picture
        options = project.options(given, picture)
        options = options if write else options.without_trace()
        recipe = stamps.recipe_for(output, source, options)
        if not force and (stamp := stamps.holding(output, recipe, options)):
            stamps.keep(output, stamp)
            yield BuildOutcome(output, stamp)
        else:
            jobs.append(Job(source, output, options, recipe, write, project.path.parent, diffs))
    try:
        for outcome in _run(jobs, min(workers or _cores(), len(jobs))):
            if outcome.stamp:
                stamps.keep(outcome.output, outcome.stamp)
            yield outcome
    finally:
        if write:
            stamps.save()


def _require_distinct_outputs(project: Project) -> None:
    numbers: dict[str, int] = {}
    for number, (_, output, _) in enumerate(project.pictures, 1):
        # The sequences of one folder would share its frames.json. Some file systems ignore case.
        claimed: Path = output.parent if "%" in output.name else output
        first = numbers.setdefault(str(guard.real_path(claimed)).casefold(), number)
        if first != number:
            raise FormspecError(
                f"{project.path}: picture[{first}] and picture[{number}] both write to {claimed}"
            )


def _cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    # Windows allows a pool no more than 61 workers.
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, 61)


def _attempt(job: Job) -> BuildOutcome:
    from formspec_anim.pictures.making import make

    try:
        return make(job)
    except FormspecError as error:
        return BuildOutcome(job.output, error=str(error))
    except Exception as error:  # a fault of ours must not stop the other pictures either
        return BuildOutcome(job.output, error=f"unexpected {type(error).__name__}: {error}")


def _attempt_in_worker(job: Job) -> BuildOutcome:
    try:
        return _attempt(job)
    except (SystemExit, KeyboardInterrupt):  # its drafts are gone; the pool would give it more work
        os._exit(1)


def _run(jobs: Sequence[Job], workers: int) -> Iterator[BuildOutcome]:
    if workers < 2:
        yield from map(_attempt, jobs)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import active_children

    from formspec_anim.base.children import end_with_parent

    pool = ProcessPoolExecutor(workers, initializer=end_with_parent)
    try:
        for job, future in [(job, pool.submit(_attempt_in_worker, job)) for job in jobs]:
            try:
                yield future.result()
            except BrokenExecutor:
                yield BuildOutcome(job.output, error="a worker was killed; try fewer --jobs")
    except BaseException:
        for worker in active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
