"""Draw operations, and the painter that turns them into pixels."""

# Once glibc has freed a block this large, it keeps that much memory for reuse. Otherwise it gives
# each frame's images and arrays back to the system and asks for them again, which is slow.
bytes(8 * 2**20)
