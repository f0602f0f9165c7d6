"""As much of an editor as it takes to talk to `formspec-anim lsp` in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path


class Editor:
    def __init__(self, *roots, capabilities=None, program=("-m", "formspec_anim")):
        command = [sys.executable, *program, "lsp"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.marks, self.messages, self.texts = {}, [], {}
        self._versions, self._checked, self._count = {}, {}, 0
        folders = [{"uri": root.as_uri(), "name": root.name} for root in roots]
        start = {"processId": None, "rootUri": None, "capabilities": capabilities or {}}
        self.offers = self.ask("initialize", **start, workspaceFolders=folders)["capabilities"]
        self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        with self.process:
            self._send({"id": 0, "method": "shutdown"})
            self._send({"method": "exit"})
            self.process.communicate(timeout=60)

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self):
        head = {}
        while line := self.process.stdout.readline().strip():
            head.update([line.split(b": ")])
        message = json.loads(self.process.stdout.read(int(head[b"Content-Length"])))
        said = message.get("params")
        if message.get("method") == "textDocument/publishDiagnostics":
            self.marks[said["uri"]] = said["diagnostics"]
            self._checked[said["uri"]] = said.get("version")
        elif message.get("method") == "window/showMessage":
            self.messages.append(said["message"])
        return message

    def tell(self, method, **params):
        self._send({"method": method, "params": params})

    def ask(self, method, **params):
        self._count += 1
        self._send({"id": self._count, "method": method, "params": params})
        while (answer := self._receive()).get("id") != self._count:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def type(self, file, text=None):
        """Opens a file, which may be a URI, or changes its text. Returns its diagnostics."""
        uri = file.as_uri() if isinstance(file, Path) else file
        text = file.read_bytes().decode("utf-8-sig", "replace") if text is None else text
        self._versions[uri] = self._versions.get(uri, 0) + 1
        document = {"uri": uri, "version": self._versions[uri]}
        if uri in self.texts:
            changes = [{"text": text}]
            self.tell("textDocument/didChange", textDocument=document, contentChanges=changes)
        else:
            opened = {**document, "languageId": "lua", "text": text}
            self.tell("textDocument/didOpen", textDocument=opened)
        self.texts[uri] = text
        while self._checked.get(uri) != self._versions[uri]:
            self._receive()
        return self.marks[uri]

    def close(self, file):
        del self.texts[file.as_uri()]
        self.tell("textDocument/didClose", textDocument={"uri": file.as_uri()})

    def marks_of(self, file):
        """The diagnostics of a file, once all that was said so far has been checked."""
        if self.texts:
            uri = next(iter(self.texts))
            self.actions(uri, {"line": 0, "character": 0})
        return self.marks.get(file.as_uri(), [])

    def at(self, method, file, text):
        """Types a text, and asks about the place of its `|`."""
        self.type(file, text.replace("|", "", 1))
        *above, line = text.partition("|")[0].split("\n")
        position = {"line": len(above), "character": len(line.encode("utf-16-le")) // 2}
        if method == "codeAction":
            return self.actions(file.as_uri(), position)
        document = {"uri": file.as_uri()}
        return self.ask(f"textDocument/{method}", textDocument=document, position=position)

    def actions(self, uri, position):
        place, context = {"start": position, "end": position}, {"diagnostics": []}
        document = {"uri": uri}
        return self.ask(
            "textDocument/codeAction", textDocument=document, range=place, context=context
        )


def offset_of(text, position):
    lines = text.split("\n")
    start = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return sum(len(line) + 1 for line in lines[: position["line"]]) + len(start.decode("utf-16-le"))


def text_in(text, place):
    return text[offset_of(text, place["start"]) : offset_of(text, place["end"])]


def applied(text, edits):
    spans = [[offset_of(text, each["range"][end]) for end in ("start", "end")] for each in edits]
    for (start, end), each in sorted(zip(spans, edits, strict=True), key=lambda x: x[0])[::-1]:
        text = text[:start] + each["newText"] + text[end:]
    return text
