"""`formspec-anim rule`."""

import click


@click.command("rule", short_help="Explain a rule of `check`, or list them all.")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Explain the rule CODE, with an example and its fix. Without CODE, list all rules."""
    from formspec_anim.lint.catalog import rule_named
    from formspec_anim.lint.manual import ordered, section

    if code is not None:
        click.echo(section(rule_named(code)), nl=False)
        return
    width = max(len(each.code) for each in ordered())
    for each in ordered():
        click.echo(f"{each.code:{width}}  {each.category:9}  {each.severity:7}  {each.summary}")
