# formspec-anim render still.story -o still.gif

show still.formspec
wait 400ms

# Carry a mushroom to the still.
hover main[5]
wait 500ms
click
click mix[2]

click label
type label "Night Sight" delay=60ms
click brew in=280ms

# What the mod would do in answer.
play gears gears speed=3 for=1s
wait 1s
put mix[1] ""
put mix[2] ""
put potion[1] "demo:sight"
play glow sparkle
wait 400ms

# The cat purrs by itself: see animations.toml.
hover 5.9,4.5
wait 1200ms

click recipes in=500ms
show recipes.formspec
wait 1600ms
click still
