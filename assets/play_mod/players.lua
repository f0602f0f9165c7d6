-- The player on whose connection the current request came.
local players = {name = ""}

function players.current()
	return core.get_player_by_name(players.name)
end

return players
