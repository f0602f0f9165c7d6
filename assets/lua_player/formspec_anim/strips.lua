-- An animation's frames as the vertical strips that the engine's element plays.
--
-- A strip is a `texture`, its `count` of frames, their `duration` and maybe the `first` to show.

local pictures = ...

local strips = {}

local LONGEST_LOOP = 16384 -- pixels; the largest texture of most graphics cards
local LONGEST_SIDE = 4096 -- the largest texture of any phone
local MOST_PIXELS = 2 ^ 20 -- 4 MB, which the client keeps until the player leaves
local SHORT_FRAME = 50 -- milliseconds; about a step of the server
local SHORTEST_HOLD, SHORTEST_REST, DAY = 10000, 2000, 24 * 3600 * 1000
local COVER_CELLS, MOST_COVER_CELLS = 8, 256

local UNKNOWN_SIZE = "its frames must be PNG files of one size, or end in ^[resize:WxH"
local TOO_LONG = "its frames do not fit into one texture"
local TOO_BRIEF = "its last frame has transparent parts, and a texture is too short to hold it"

local function gcd(a, b)
	return b == 0 and a or gcd(b, a % b)
end

-- The longest time that divides the durations of the first frames, and their sum.
local function pace_of(durations, frames)
	local step, length = 0, 0
	for index = 1, frames do
		step, length = gcd(durations[index], step), length + durations[index]
	end
	return step, length
end

local function cells_of(clip, frames, step)
	local cells = {}
	for index = 1, frames do
		for _ = 1, clip.durations[index] / step do
			cells[#cells + 1] = clip.textures[index]
		end
	end
	return cells
end

-- A cell that is nil stays empty.
local function combined(cells, count, frame)
	local parts = {("[combine:%dx%d"):format(frame.width, frame.height * count)}
	-- A player's texture pack may have larger frames.
	local resize = ("^[resize:%dx%d"):format(frame.width, frame.height)
	for index = 1, count do
		if cells[index] then
			local cell = (cells[index] .. resize):gsub("[\\^:]", "\\%0")
			parts[#parts + 1] = ("0,%d=%s"):format((index - 1) * frame.height, cell)
		end
	end
	return table.concat(parts, ":")
end

-- The strip of a loop, or nothing and the reason.
-- A strip that is `resent` gets shorter frames, as it can only go on from the start of one.
function strips.loop(clip, resent)
	local frames = pictures.of_all(clip.textures)
	if not frames then
		return nil, UNKNOWN_SIZE
	end
	local frame, step, length = frames[1], pace_of(clip.durations, #frames)
	if math.max(frame.width, frame.height * length / step) > LONGEST_LOOP then
		return nil, TOO_LONG
	end
	local short = gcd(step, SHORT_FRAME)
	if resent and short >= SHORT_FRAME / 10 and frame.height * length / short <= LONGEST_LOOP then
		step = short
	end
	local cells = cells_of(clip, #frames, step)
	return {texture = combined(cells, #cells, frame), count = #cells, duration = step}
end

local hiding = {} -- it takes a look at each pixel, so the answers are kept

local function last_hides_all(clip, frames)
	local key = clip.textures[1] .. "\n" .. clip.textures[#frames] .. "\n" .. #frames
	if hiding[key] == nil then
		hiding[key] = pictures.last_hides_all(frames)
	end
	return hiding[key]
end

-- The engine's element always loops, so a one-shot is a stack of them. The lowest plays the frames.
-- Over it lies a cover: one empty frame that lasts until the end, then the last frame many times.
--
-- If the last frame hides the others, slower and slower covers keep it there for a day. If not,
-- the lowest strip goes on with as many empty frames as fit, and then it all plays again.
--
-- This returns a function of the time played so far, or nothing and the reason. The function gives
-- the stack, and for how long that is right unless it lasts. All times share a few textures.
function strips.one_shot(clip)
	local frames = pictures.of_all(clip.textures)
	if not frames then
		return nil, UNKNOWN_SIZE
	end
	local frame, step, length = frames[1], pace_of(clip.durations, #frames - 1)
	local most = math.floor(math.min(LONGEST_SIDE, MOST_PIXELS / frame.width) / frame.height)
	if frame.width > LONGEST_SIDE or math.max(length / step + 1, 3) > most or length > DAY then
		return nil, TOO_LONG
	end
	local lasts, last = last_hides_all(clip, frames), clip.textures[#frames]
	if not lasts and most * step < math.max(SHORTEST_HOLD, length + SHORTEST_REST) then
		return nil, TOO_BRIEF
	end
	local cells = cells_of(clip, #frames - 1, step)
	cells[#cells + 1] = lasts and last or nil -- the cover may come a millisecond late
	local count = lasts and #cells or most
	local texture = combined(cells, count, frame)

	return function(time)
		local played = math.floor(time / step)
		local left, needed = length - played * step, (count - played) * step
		local size, copies = COVER_CELLS, {}
		while not lasts and size * left < needed and size < MOST_COVER_CELLS do
			size = size * 2
		end
		size = math.min(size, most)
		for index = 2, size do
			copies[index] = last
		end
		local stack = {{texture = texture, count = count, duration = step, first = played + 1}}
		local cover, duration = combined(copies, size, frame), left
		repeat
			stack[#stack + 1] = {texture = cover, count = size, duration = duration}
			duration = duration * (size - 1)
		until not lasts or duration >= DAY
		return stack, not lasts and math.min(needed, size * left)
	end
end

return strips
