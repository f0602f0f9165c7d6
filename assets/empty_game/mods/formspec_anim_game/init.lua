-- The engine wants these three, even for a map of air.
for _, name in ipairs({"stone", "water_source", "river_water_source"}) do
	core.register_alias("mapgen_" .. name, "air")
end
