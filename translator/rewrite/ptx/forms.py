"""The texts of an `asm` statement that macros put together."""

from collections.abc import Iterator

from translator.rewrite.context import Context
from translator.rewrite.macros import expanders, expansions_of, macro_use
from translator.syntax.assembly import Assembly, text_of
from translator.syntax.directives import Macro
from translator.syntax.keywords import ASM_KEYWORDS


def owning_macro(context: Context, assembly: Assembly) -> Macro | None:
    """Return the macro whose parameters supply part of a statement's text."""
    macro, template = context.syntax.macro_at(assembly.first), assembly.template or range(0)
    is_supplied = macro and any(context.texts[at] in (macro.parameters or ()) for at in template)
    return macro if is_supplied else None


def uses_of(context: Context, macro: Macro) -> list[int]:
    return list(filter(context.syntax.is_used, context.tokens.find(macro.name)))


def texts_by_use(context: Context, assembly: Assembly) -> list[str | None]:
    """Return the text at each of this file's uses of the owning macro, or the one text if there is no such macro.

    For `asm(#op ".s32 ...")` and the use `BINARY(min)` that is `min.s32 ...`. None stands for a text in doubt.
    """
    if assembly.template is None:
        return [None]
    texts, view = context.texts, context.view
    written = texts[assembly.template.start : assembly.template.stop]
    if (macro := owning_macro(context, assembly)) is None:
        return [_only({text_of([word.text for word in words]) for words in expansions_of(view, written)})]
    definitions, found = view.definitions(macro.name), list[str | None]()
    for index in uses_of(context, macro):
        runs, outer = context.syntax.brackets.arguments(index + 1), context.syntax.macro_at(index)
        arguments = [texts[run.start : run.stop] for run in runs or ()]
        # A parameter of an outer macro is not known here, and this spelling of it is in no instruction.
        unknown = (outer and outer.parameters) or ()
        arguments = [["?" if text in unknown else text for text in argument] for argument in arguments]
        own = next(
            one
            for one in definitions
            if one.path == view.path and one.body == tuple(texts[macro.body.start : macro.body.stop])
        )
        definition = own._replace(body=tuple(written))
        text = _only({text_of(expander.substitute(definition, arguments)) for expander in expanders(view)})
        found.append(text if runs and text and "?" not in text else None)
    return found


def _only(texts: set[str | None]) -> str | None:
    return texts.pop() if len(texts) == 1 else None


def uses_from_elsewhere(context: Context) -> Iterator[tuple[int, str]]:
    """Yield each use of another file's macro whose parameters supply an `asm` text, with all that it expands to."""
    view = context.view
    macros = {
        one.name
        for name in view.macros_with(ASM_KEYWORDS)
        for one in view.definitions(name.name)
        if one.path != view.path and _supplies_text(one.body or (), one.parameters or ())
    }
    for index in filter(context.syntax.is_used, context.tokens.find_any(macros)):
        run = macro_use(context, index)
        expansions = expansions_of(view, context.texts[run.start : run.stop])
        yield index, " ".join(word.text for words in expansions for word in words).replace('" "', "")


def _supplies_text(body: tuple[str, ...], parameters: tuple[str, ...]) -> bool:
    in_text = False
    for text in body:
        in_text = text in ASM_KEYWORDS or (in_text and text not in (":", "::", ";"))
        if in_text and text in parameters:
            return True
    return False
