lua "assert(core.registered_nodes['lamp:lamp'])"
place lamp:lamp at=9,8,8
open at=9,8,8
expect "Node"
use lamp:remote button=left
expect "Remote"
inventory
key escape
chat "/lamp"
expect "Released"
give "lamp:remote 3"
click main[1] button=right in=0
click main[2] shift=false double=false in=0
wheel "Set" 1 in=0
click color in=0
write "redd" delay=0
key backspace
key enter
expect "Changed"
snapshot red.png
