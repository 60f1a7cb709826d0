"""`uncuda doctor`."""

import typer

from translator.errors import ToolchainError


def doctor() -> None:
    """Show what is installed, what can be verified with it, and how to get the rest."""
    import platform
    from importlib.metadata import version

    from translator.verification.health import examine

    health = examine()
    print(f"uncuda {version('uncuda')}, Python {platform.python_version()}, {platform.machine()}\n")
    for tool in health.tools:
        found = f"{tool.path} ({tool.version})" if tool.version else tool.path
        print(f"{tool.name}: {found or 'not found'}\n  {tool.purpose}")
        if not tool.path:
            print(f"  to get it: {tool.remedy}")
    print()
    width = max(len(ability.command) for ability in health.abilities)
    for ability in health.abilities:
        print(f"{ability.command:{width}}  {'yes' if ability.works else 'no'}{ability.remark}")
    if any(ability.is_wanted and not ability.works for ability in health.abilities):
        raise typer.Exit(ToolchainError.exit_status)
