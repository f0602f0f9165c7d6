-- A form in the mod dialect, as the plain form that a client is sent at each time.

local text, strips, keeps_layers = ...

local MOST_FRAMES = 3000
local EARLY = 1000 -- milliseconds; what is sent must arrive in time
local FILLED_IN = {
	field = true, pwdfield = true, textarea = true, checkbox = true, dropdown = true, scrollbar = true,
}
-- Clients before 5.3 know no scroll container, so only they show what is in this one.
local FOR_OLD_CLIENTS = "scroll_container[-999,0;0,0;;vertical]%s]scroll_container_end[]"

-- `texture:frame count,duration`, or with a duration for each frame.
local function read_clip(raw)
	local texture, timing = text.unescape(raw):match("^(.+):([^:]*)$")
	local numbers = {}
	for index, word in ipairs(text.split(timing or "", ",")) do
		numbers[index] = tonumber(word:match("^%s*(%d+)%.?%d*%s*$") or 0)
		if numbers[index] < 1 or numbers[index] >= 2 ^ 31 then
			return nil
		end
	end
	local count = table.remove(numbers, 1)
	if count > MOST_FRAMES or (#numbers ~= 1 and #numbers ~= count) then
		return nil
	end
	local clip = {textures = {}, durations = {}, length = 0}
	for frame = 1, count do
		local numbered, places = texture:gsub("%%s", frame)
		clip.textures[frame] = places == 1 and numbered or texture .. "_" .. frame .. ".png"
		clip.durations[frame] = numbers[frame] or numbers[1]
		clip.length = clip.length + clip.durations[frame]
	end
	return clip
end

local function frame_at(clip, time)
	time = clip.oneshot and time or time % clip.length
	for frame, duration in ipairs(clip.durations) do
		time = time - duration
		if time < 0 then
			return frame
		end
	end
	return #clip.durations
end

local function image(element, frame)
	local given, texture = element.parameters, element.clip.textures[frame]
	return ("image[%s;%s;%s"):format(given[1], given[2], core.formspec_escape(texture))
end

-- The client starts a strip again with each form that it is sent, so start it where it was.
local function resuming(parameters, still)
	local count, duration = tonumber(parameters[5]) or 0, tonumber(parameters[6]) or 0
	local first = math.max(1, math.min(tonumber(parameters[7] or 1) or 1, count))
	return function(time)
		if still then
			parameters[6] = "0"
		elseif time > 0 and count > 1 and duration > 0 then
			parameters[7] = ("%d"):format((first - 1 + math.floor(time / duration)) % count + 1)
		end
		return "animated_image[" .. table.concat(parameters, ";")
	end
end

-- Whether an image[] at this index may reach out of the form. The engine's element has other rules.
local function noclip_of(elements, index, version)
	local set, own = {}, {style_type = "image", style = elements[index].clip.textures[1]}
	for earlier = 1, index do
		local name, parameters = elements[earlier].name, elements[earlier].parameters
		for _, selector in ipairs(own[name] and text.split(parameters[1], ",") or {}) do
			if selector:trim() == own[name] then
				set[name] = (elements[earlier].source .. ";"):match(".*;%s*noclip%s*=([^;]*);") or set[name]
			end
		end
	end
	return text.is_yes(set.style or set.style_type or tostring(version < 3))
end

local function read(formspec)
	local elements, version = text.elements(formspec), 1
	for _, element in ipairs(elements) do
		local given = element.parameters
		if element.name == "formspec_version" then
			version = tonumber(given[1]) or version
		elseif element.name == "formspec_ast:centered_label" and #given == 3 then
			element.source = ("image_button[%s;%s;blank.png;;%s;true;false;"):format(unpack(given))
		elseif element.name == "animated_image" and (#given == 3 or #given == 4) then
			element.clip = read_clip(given[3])
			if element.clip then
				element.clip.oneshot = text.is_yes(given[4])
			else
				core.log("warning", "[formspec_anim] cannot read " .. element.source:trim() ..
					"]: write texture:frame count,milliseconds")
			end
		end
	end
	return elements, version
end

-- Decides who plays each clip.
local function assign(elements, version, ways)
	local sends = false
	for index, element in ipairs(elements) do
		local clip = element.clip
		if clip and #clip.textures > 1 then
			if ways.engine and keeps_layers(elements, index, version) then
				clip.by_engine, clip.obstacle = (clip.oneshot and strips.one_shot or strips.loop)(clip)
			elseif ways.engine then
				clip.obstacle = "it is close to another element, so it needs formspec_version[3]"
			end
			clip.by_server = ways.frames and not clip.by_engine
			sends = sends or clip.by_server
		end
	end
	for _, element in ipairs(sends and elements or {}) do
		local clip = element.clip
		if clip and clip.by_engine and clip.oneshot then -- the form is sent again anyway
			clip.by_engine, clip.by_server = nil, true
		elseif clip and clip.by_engine then
			clip.by_engine = strips.loop(clip, true)
		end
	end
end

local function can_be_filled_in(elements)
	for _, element in ipairs(elements) do
		if FILLED_IN[element.name] and not (element.name == "textarea" and element.parameters[3] == "") then
			return true
		end
	end
	return false
end

local told = {}

local function tell_obstacle(element)
	local clip = element.clip
	if clip.obstacle and not told[clip.textures[1]] then
		told[clip.textures[1]] = true
		core.log(clip.by_server and "info" or "warning",
			"[formspec_anim] the client cannot play " .. element.source:trim() .. "]: " .. clip.obstacle)
	end
end

-- `ways` says whether the `engine` element and the server's `frames` may be used, and whether the
-- form is for `any_client`. `clock.elapsed` is where the loops start, `clock.age(key)` is how
-- long a one-shot has played, and `clock.mark` goes into the names of our elements.
return function(formspec, ways, clock)
	local elements, version = read(formspec)
	local film, pieces = {own_fields = {}, clock = clock}, {} -- a piece is text, or a function of time
	local watched = {} -- functions of time, each of which changes when the form must be sent again
	local namesakes = {}
	assign(elements, version, ways)

	local function still(element)
		return image(element, element.clip.oneshot and #element.clip.textures or 1)
	end

	-- What goes before the engine's elements, and their name.
	local function opening(index)
		local name, before = "formspec_anim_" .. index .. clock.mark, ""
		table.insert(film.own_fields, name)
		if ways.any_client then
			before = FOR_OLD_CLIENTS:format(still(elements[index]))
		end
		if version < 3 or formspec:find("noclip", 1, true) then
			before = before .. ("style[%s;noclip=%s]"):format(name, tostring(noclip_of(elements, index, version)))
		end
		return before, name
	end

	local function parameters_of(element, name, strip)
		local given = element.parameters
		return {given[1], given[2], name, core.formspec_escape(strip.texture), strip.count,
			strip.duration, strip.first ~= 1 and strip.first or nil}
	end

	local function loop(index, age)
		local element, before, name = elements[index], opening(index)
		local at = resuming(parameters_of(element, name, element.clip.by_engine))
		return function(time) return before .. at(age + time) end
	end

	local function one_shot(index, age)
		local element, clip = elements[index], elements[index].clip
		local ending = clip.length - clip.durations[#clip.durations]
		if age >= ending then
			return still(element)
		end
		local before, name = opening(index)
		local _, hold = clip.by_engine(age)
		-- Before it would play again, its last frame is sent. But what a player typed is worth more.
		if hold and ways.frames and not can_be_filled_in(elements) then
			watched[#watched + 1] = function(time)
				local due = time >= hold - EARLY
				return tostring(due), due
			end
		end
		return function(time)
			if age + time >= ending then
				return still(element)
			end
			local sources = {}
			for layer, strip in ipairs((clip.by_engine(age + time))) do
				sources[layer] = "animated_image[" .. table.concat(parameters_of(element, name, strip), ";")
			end
			return before .. table.concat(sources, "]")
		end
	end

	local function by_server(element, age)
		local clip = element.clip
		watched[#watched + 1] = function(time)
			local frame = frame_at(clip, age + time)
			return frame, clip.oneshot and frame == #clip.textures
		end
		return function(time) return image(element, frame_at(clip, age + time)) end
	end

	-- A one-shot is the same as before if it has the same position and the same frames.
	local function age_of(element)
		local key = element.parameters[1] .. ";" .. element.parameters[3]
		namesakes[key] = (namesakes[key] or 0) + 1
		return element.clip.oneshot and clock.age(key .. ";" .. namesakes[key]) or clock.elapsed
	end

	local function piece_of(index)
		local element, clip = elements[index], elements[index].clip
		if not clip then
			local own = element.name == "animated_image" and #element.parameters >= 6
			local at = own and resuming(element.parameters, ways.still)
			return at and function(time) return at(clock.elapsed + time) end or element.source
		end
		tell_obstacle(element)
		if clip.by_engine then
			return (clip.oneshot and one_shot or loop)(index, age_of(element))
		end
		return clip.by_server and by_server(element, age_of(element)) or still(element)
	end

	for index in ipairs(elements) do
		pieces[index] = piece_of(index)
	end

	function film.frame_at(time)
		local frames, all_last = {}, true
		for index, at in ipairs(watched) do
			local frame, last = at(time)
			frames[index], all_last = frame, all_last and last
		end
		return table.concat(frames, ","), all_last
	end

	function film.formspec_at(time)
		local sources = {}
		for index, piece in ipairs(pieces) do
			sources[index] = type(piece) == "function" and piece(time) or piece
		end
		return table.concat(sources, "]")
	end

	return film
end
