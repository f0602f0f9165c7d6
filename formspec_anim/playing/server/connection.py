"""Luanti's transport: reliable, ordered messages of any length, over UDP on loopback."""

import socket
import struct
import threading
import time
from collections import defaultdict
from contextlib import suppress
from queue import SimpleQueue

LOOPBACK = "127.0.0.1"
_PROTOCOL = 0x4F457403
_CONTROL, _WHOLE, _PIECE, _RELIABLE = range(4)
_ACK, _SET_PEER, _PING, _DISCONNECT = range(4)
_FIRST_NUMBER, _NUMBERS = 65500, 2**16
_PIECE_BYTES = 480
_RESEND = 0.25  # seconds
_BUFFER_BYTES = 2**22  # a game's definitions come in one burst


class _Channel:
    def __init__(self) -> None:
        self.expected = _FIRST_NUMBER
        self.early: dict[int, bytes] = {}
        self.pieces: defaultdict[int, dict[int, bytes]] = defaultdict(dict)


class Connection:
    """A thread answers the server all the time, so a caller may pause as long as it likes.

    We send on one channel only, so the server reads our messages in the order they were sent.
    """

    def __init__(self, port: int) -> None:
        self.received: SimpleQueue[bytes] = SimpleQueue()
        self.greeted = threading.Event()  # the server has given us a number
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        with suppress(OSError):
            self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        self._socket.bind((LOOPBACK, 0))
        self._socket.connect((LOOPBACK, port))
        self._socket.settimeout(_RESEND)
        self._peer, self._closed = 0, False
        self._channels: defaultdict[int, _Channel] = defaultdict(_Channel)
        self._next = self._next_split = _FIRST_NUMBER
        self._unconfirmed: dict[int, tuple[float, bytes]] = {}
        threading.Thread(target=self._listen, daemon=True).start()
        self.send(b"\0\0")

    def close(self) -> None:
        self._closed = True  # the thread closes the socket

    def disconnect(self) -> None:
        """Tells the server that the player leaves. `close` must follow."""
        self._send_reliably(bytes([_CONTROL, _DISCONNECT]))

    def send(self, message: bytes, *, reliable: bool = True) -> None:
        if not reliable:
            self._transmit(1, bytes([_WHOLE]) + message)
        elif len(message) <= _PIECE_BYTES:
            self._send_reliably(bytes([_WHOLE]) + message)
        else:
            starts = range(0, len(message), _PIECE_BYTES)
            split, self._next_split = self._next_split, (self._next_split + 1) % _NUMBERS
            for index, start in enumerate(starts):
                head = struct.pack(">BHHH", _PIECE, split, len(starts), index)
                self._send_reliably(head + message[start : start + _PIECE_BYTES])

    def _send_reliably(self, packet: bytes) -> None:
        number, self._next = self._next, (self._next + 1) % _NUMBERS
        packet = struct.pack(">BH", _RELIABLE, number) + packet
        self._unconfirmed[number] = time.monotonic(), packet
        self._transmit(0, packet)

    def _transmit(self, channel: int, packet: bytes) -> None:
        # Whoever waits for an answer notices that the server is gone.
        with suppress(OSError):
            self._socket.send(struct.pack(">IHB", _PROTOCOL, self._peer, channel) + packet)

    def _listen(self) -> None:
        checked = time.monotonic()
        with self._socket:
            while not self._closed:
                with suppress(OSError, struct.error, IndexError):
                    data = self._socket.recv(2048)
                    self._take(data[6], data[7:])
                if (now := time.monotonic()) > checked + _RESEND:
                    for sent, packet in self._unconfirmed.copy().values():
                        if sent < checked:
                            self._transmit(0, packet)
                    checked = now

    def _take(self, index: int, packet: bytes) -> None:
        channel, kind = self._channels[index], packet[0]
        if kind == _RELIABLE:
            (number,) = struct.unpack_from(">H", packet, 1)
            if (number - channel.expected) % _NUMBERS < _NUMBERS // 2:
                channel.early[number] = packet[3:]
            if packet[3:5] == bytes([_CONTROL, _SET_PEER]):
                (self._peer,) = struct.unpack_from(">H", packet, 5)
                self.greeted.set()
            self._transmit(index, struct.pack(">BBH", _CONTROL, _ACK, number))
            while (inner := channel.early.pop(channel.expected, None)) is not None:
                channel.expected = (channel.expected + 1) % _NUMBERS
                self._take(index, inner)
        elif kind == _WHOLE:
            self.received.put(packet[1:])
        elif kind == _PIECE:
            split, count, place = struct.unpack_from(">HHH", packet, 1)
            (pieces := channel.pieces[split])[place] = packet[7:]
            if len(pieces) == count:
                del channel.pieces[split]
                self.received.put(b"".join(pieces[each] for each in sorted(pieces)))
        elif packet[1] == _ACK and index == 0:
            self._unconfirmed.pop(struct.unpack_from(">H", packet, 2)[0], None)
