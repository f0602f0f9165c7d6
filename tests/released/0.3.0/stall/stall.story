camera off
give "stall:coin 9"
place stall:counter
move main[1] context:till[1] count=5
protect player
spawn stall:clerk at=9,8,8
join bob privs=interact,shout
camera on
as bob
wield 2
punch keys=sneak
expect "A quiet knock" in=chat
open keys=aux1
caption "Bob may not take the coins"
highlight till
zoom buy times=3 in=80ms
move till[1] main[1]
expect "Not yours" in=chat
zoom none in=0
highlight none
caption ""
send "price=0" at=8,8,8 long=note
expect "Price 0, with a note" in=chat
open stall:clerk at=9,8,8
expect "Welcome"
expect "Buy" absent=true
send "wave=1" form=stall:clerk
expect "The clerk waves" in=chat
leave
as player
protect ""
dig at=8,8,8
lua "assert(core.get_node({x = 8, y = 8, z = 8}).name == 'air')"
open stall:counter
wait 100ms
