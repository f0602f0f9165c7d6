# A comment.
show oven.formspec
pointer hide
wait 500ms
hover main[1] in=0
click craft in=100ms
type query "copper" delay=50ms clear=true in=0
put main[2] "t:gem"
play icon work speed=2 for=1s
wait 1s
stop icon
wait 0.5s
