"""The protocol: which message does what."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from formspec_anim.base.errors import FormspecError
from formspec_anim.lsp import actions
from formspec_anim.lsp.completing import completions, signature_help
from formspec_anim.lsp.documents import OpenDocument, path_of
from formspec_anim.lsp.fields import definitions
from formspec_anim.lsp.hovering import hover
from formspec_anim.lsp.marks import SOURCE, EditorMark, marks_of
from formspec_anim.lsp.workspace import EditorWorkspace

# Keystrokes that came during a check are all taken in before the next one starts.
_PAUSE = 0.01  # seconds
_WATCHED = "**/*.{lua,conf,toml,json,txt,tr,po,png,jpg,jpeg,tga,b3d,obj,x,gltf,glb}"
_ACTIONS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]


class FormServer(LanguageServer):
    def __init__(self) -> None:
        # pygls would apply a partial change to the wrong line in a text with a form feed.
        super().__init__(SOURCE, version(SOURCE), types.TextDocumentSyncKind.Full)
        self.editor = EditorWorkspace()
        self._marks: dict[Path, dict[Path, list[EditorMark]]] = {}  # by mod, and then by file
        self._due: set[Path] = set()  # the mods to check
        self._timer: asyncio.TimerHandle | None = None
        for method, options, handler in _HANDLERS:
            self.feature(method, options)(handler)

    def check_soon(self, *documents: OpenDocument) -> None:
        self._due |= set(map(self.editor.home_of, documents))
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE, self.check_now)

    def check_anew(self, changed: Sequence[Path] = ()) -> None:
        """After these files have changed on disk, or else any."""
        self.editor.forget(changed)
        self._due |= set(self._marks)
        self.check_soon(*self.editor.documents.values())

    def check_now(self) -> None:
        documents, before = self.editor.documents, self._shown()
        due, self._due = self._due, set()
        for home in due:
            try:
                self._marks[home] = marks_of(self.editor.verdict_on(home), documents)
            except Exception as error:  # silence would look like a file with no faults
                logging.exception("cannot check %s", home)
                self.warn(f"{home.name} is not checked: {error!r}")
        self._marks = {home: marks for home, marks in self._marks.items() if marks}
        after = self._shown()
        changed = {path for path in {*before, *after} if before.get(path) != after.get(path)}
        checked = {path for path, each in documents.items() if self.editor.home_of(each) in due}
        for path in sorted(changed | checked):
            uri, shown = documents.uri_of(path), after.get(path, [])
            number = documents[path].version if path in documents else None
            said = types.PublishDiagnosticsParams(uri, shown, number)
            self.text_document_publish_diagnostics(said)

    def _shown(self) -> dict[Path, list[types.Diagnostic]]:
        files = (each for marks in self._marks.values() for each in marks.items())
        return {path: [each.shown for each in marks] for path, marks in files}

    def marks_in(self, document: OpenDocument) -> list[EditorMark]:
        self.check_now()
        return self._marks.get(self.editor.home_of(document), {}).get(document.path, [])

    def warn(self, message: str) -> None:
        said = types.ShowMessageParams(types.MessageType.Warning, f"{SOURCE}: {message}")
        self.window_show_message(said)


_Handler = Callable[[FormServer, Any], Any]
_HANDLERS: list[tuple[str, Any, _Handler]] = []


def _on(method: str, options: object = None) -> Callable[[_Handler], _Handler]:
    def add(handler: _Handler) -> _Handler:
        _HANDLERS.append((method, options, handler))
        return handler

    return add


def _at_cursor(answer: Callable[[EditorWorkspace, OpenDocument, int], Any]) -> _Handler:
    def handler(ls: FormServer, params: types.TextDocumentPositionParams) -> Any:
        document = ls.editor.documents.at(params.text_document.uri)
        if document and not document.is_too_large:
            offset = ls.editor.documents.positions(document).offset_of(params.position)
            with suppress(FormspecError):  # the diagnostics tell the cause
                return answer(ls.editor, document, offset)
        return None

    return handler


@_on(types.INITIALIZE)
def _take_options(ls: FormServer, params: types.InitializeParams) -> None:
    if isinstance(options := params.initialization_options, dict):
        ls.editor.shows_pictures = options.get("pictures") is not False


@_on(types.INITIALIZED)
def _start(ls: FormServer, params: types.InitializedParams) -> None:
    ls.editor.documents.codec = ls.workspace.position_codec
    _take_folders(ls, params)
    if _watches_files(ls):
        files = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        wanted = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, files)
        ls.client_register_capability(types.RegistrationParams([wanted]))


def _watches_files(ls: FormServer) -> bool:
    wishes = ls.client_capabilities.workspace
    watching = wishes and wishes.did_change_watched_files
    return bool(watching and watching.dynamic_registration)


@_on(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _take_folders(ls: FormServer, params: object) -> None:
    uris = [*ls.workspace.folders] or [ls.workspace.root_uri or ""]
    ls.editor.roots = [*filter(None, map(path_of, uris))]
    ls.check_anew()


@_on(types.TEXT_DOCUMENT_DID_OPEN)
def _open(ls: FormServer, params: types.DidOpenTextDocumentParams) -> None:
    if document := ls.editor.open(params.text_document.uri, params.text_document.text):
        document.version = params.text_document.version
        ls.check_soon(document)


@_on(types.TEXT_DOCUMENT_DID_CHANGE)
def _change(ls: FormServer, params: types.DidChangeTextDocumentParams) -> None:
    if (document := ls.editor.documents.at(params.text_document.uri)) and params.content_changes:
        document.change(params.content_changes[-1].text)
        document.version = params.text_document.version
        ls.check_soon(document)


@_on(types.TEXT_DOCUMENT_DID_CLOSE)
def _close(ls: FormServer, params: types.DidCloseTextDocumentParams) -> None:
    if document := ls.editor.documents.at(params.text_document.uri):
        ls.check_soon(document)
        ls.editor.close(document)


@_on(types.TEXT_DOCUMENT_DID_SAVE)
def _save(ls: FormServer, params: types.DidSaveTextDocumentParams) -> None:
    """Where the editor tells of no changes on disk, this is when they are looked for."""
    path = path_of(params.text_document.uri)
    if path and not (_watches_files(ls) and any(map(path.is_relative_to, ls.editor.roots))):
        ls.check_anew()


@_on(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _change_on_disk(ls: FormServer, params: types.DidChangeWatchedFilesParams) -> None:
    ls.check_anew([path for each in params.changes if (path := path_of(each.uri))])


_on(types.TEXT_DOCUMENT_HOVER)(_at_cursor(hover))
_on(types.TEXT_DOCUMENT_DEFINITION)(_at_cursor(definitions))
_on(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions([*".;="]))(_at_cursor(completions))
_on(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions([*"[;"], ["]"]))(
    _at_cursor(lambda _, document, offset: signature_help(document, offset))
)


@_on(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(_ACTIONS, resolve_provider=True))
def _code_actions(ls: FormServer, params: types.CodeActionParams) -> list[types.CodeAction]:
    documents, line = ls.editor.documents, params.range.start.line
    if not (document := documents.at(params.text_document.uri)) or document.is_too_large:
        return []
    found = actions.quick_fixes(documents, document, ls.marks_in(document), params.range)
    with suppress(FormspecError):
        if actions.may_upgrade(ls.editor, document, line):
            upgrade = types.CodeAction(actions.UPGRADE, _ACTIONS[1], data=[document.uri, line])
            # An editor asks at each move of the cursor, so the work waits for the choice if it can.
            if not _asks_for_edits(ls.client_capabilities):
                upgrade.edit = types.WorkspaceEdit(actions.upgrade_edits(documents, document, line))
            found.append(upgrade)
    wanted = tuple(params.context.only or [""])
    return [each for each in found if (each.kind or "").startswith(wanted)]


def _asks_for_edits(client: types.ClientCapabilities) -> bool:
    wishes = client.text_document and client.text_document.code_action
    return bool(wishes and wishes.resolve_support and "edit" in wishes.resolve_support.properties)


@_on(types.CODE_ACTION_RESOLVE)
def _resolve(ls: FormServer, action: types.CodeAction) -> types.CodeAction:
    documents = ls.editor.documents
    if action.data and (document := documents.at(action.data[0])):
        try:
            edits = actions.upgrade_edits(documents, document, action.data[1])
            action.edit = types.WorkspaceEdit(edits)
        except FormspecError as error:
            ls.warn(str(error))
    return action
